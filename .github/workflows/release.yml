name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          # zig links against an old glibc, or musl, whatever the runner has.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, zig: x86_64-unknown-linux-gnu.2.28 }
          - { os: ubuntu-latest, target: aarch64-unknown-linux-gnu, zig: aarch64-unknown-linux-gnu.2.28 }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, zig: x86_64-unknown-linux-musl }
          - { os: ubuntu-latest, target: aarch64-unknown-linux-musl, zig: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - if: matrix.zig
        run: |
          pipx install cargo-zigbuild --include-deps
          cargo zigbuild --release --locked -p naksh-napi --target ${{ matrix.zig }}
      - if: ${{ !matrix.zig }}
        run: cargo build --release --locked -p naksh-napi --target ${{ matrix.target }}
      - run: |
          addon=$(find target/${{ matrix.target }}/release -maxdepth 1 -name '*.so' -o -maxdepth 1 -name '*.dylib' -o -maxdepth 1 -name '*.dll')
          node scripts/pack.js tarballs --addon "$addon" --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: tarballs

  publish:
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v4
      - name: Try the Linux packages
        run: npm install --global ./x86_64-unknown-linux-gnu/*.tgz && nakshastramcp test-tools
      - name: Publish the platform packages, then the one that needs them
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          main="./x86_64-unknown-linux-gnu/nakshastramcp-${GITHUB_REF_NAME#v}.tgz"
          test -f "$main"
          for tarball in ./*/nakshastramcp-[a-z]*.tgz "$main"; do
            npm publish "$tarball" --provenance --access public
          done
