// Secrets are moved to the environment, and the code then does what it did.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, isLinux, project, ROOT, read, write } from "./harness.js";

const KEY = ["Zq81", "xKw3", "mP9v", "Lr52", "Tn7d"].join("");
const OTHER = ["h4 Y#", "u8$Gb", "2Wc!6"].join("").replace(" ", "&");
const apply = (call, more = {}) => call("secrets_replace", { dry_run: false, ...more });
const has = (program) => !spawnSync(program, ["version"]).error;
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");
const NODE_TYPES = `--typeRoots '${join(ROOT, "node_modules/@types")}' --types node`;

const PROGRAMS = [
  [
    "python3",
    "python3 app.py",
    {
      "app.py": `#!/usr/bin/env python3\n"""An app."""\nfrom __future__ import annotations\n\n# For the shop\nAPI_KEY: str = "${KEY}"\n\ndef show(password):\n    print(API_KEY, password.decode())\n\nshow(password=b'${OTHER}')\n`,
    },
    `annotations\n\nimport os\n\n# For the shop\nAPI_KEY: str = os.environ["API_KEY"]\n`,
  ],
  [
    "node",
    "node app.js",
    { "app.js": `const apiKey = "${KEY}";\nconst db = { password: '${OTHER}' };\nconsole.log(apiKey, db.password);\n` },
    "const apiKey = process.env.API_KEY;\n",
  ],
  [
    "node",
    `node '${TSC}' --strict ${NODE_TYPES} app.ts && node app.js`,
    {
      "app.ts": `const apiKey: string = "${KEY}";\nclass Db {\n  readonly password = \`${OTHER}\`;\n}\nconsole.log(apiKey, new Db().password.trim());\n`,
    },
    "const apiKey: string = process.env.API_KEY!;\n",
  ],
  [
    "go",
    "go vet . && go run .",
    {
      "main.go": `package main\n\nimport (\n\t"fmt"\n\t"strings"\n)\n\nconst (\n\tretries = 3\n\tapiKey  = "${KEY}" // live\n)\n\nfunc main() {\n\tfmt.Println(strings.TrimSpace(apiKey), dbPassword)\n}\n`,
      "db.go": `package main\n\nconst dbPassword string = \`${OTHER}\`\n`,
      "go.mod": "module app\n\ngo 1.21\n",
    },
    `\t"fmt"\n\t"os"\n\t"strings"\n)\n\nconst (\n\tretries = 3\n)\n\nvar apiKey = os.Getenv("API_KEY") // live\n`,
  ],
  [
    "javac",
    "javac App.java && java App",
    {
      "App.java": `class App {\n  static final String API_KEY = "${KEY}";\n  static void setPassword(String given) { System.out.println(API_KEY + " " + given); }\n  public static void main(String[] args) { setPassword("${OTHER}"); }\n}\n`,
    },
    'API_KEY = System.getenv("API_KEY");',
  ],
];

test.for(PROGRAMS)(
  "%$: with %s, the program prints the same afterwards",
  async ([program, command, files, expected], { skip }) => {
    skip(!isLinux || !has(program), `${program} is not installed`);
    const { call, dir } = await project(files);
    const answer = await apply(call);
    expect(answer).toMatchObject({ status: "applied", refused: [] });
    expect(answer.note).toMatch(/git's history.*\.env/);
    const sources = Object.keys(files).map((name) => read(dir, name));
    expect(sources[0]).toContain(expected);
    for (const text of [answer.raw, read(dir, ".env.example"), ...sources])
      expect([text.includes(KEY), text.includes(OTHER)]).toEqual([false, false]);
    const printed = execFileSync("sh", ["-c", `set -a; . ./.env; set +a; ${command}`], { cwd: dir, encoding: "utf8" });
    expect(printed).toBe(`${KEY} ${OTHER}\n`);
    expect(git(dir, "check-ignore", ".env").trim()).toBe(".env");
    expect(statSync(join(dir, ".env")).mode & 0o777).toBe(0o600);
  },
);

test.each([
  ["a.kt", `const val API_KEY = "${KEY}"\n`, 'val API_KEY = System.getenv("API_KEY")\n'],
  [
    "a.cs",
    `class A { const string ApiKey = "${KEY}"; }\n`,
    'class A { static readonly string ApiKey = System.Environment.GetEnvironmentVariable("API_KEY"); }\n',
  ],
  ["a.php", `<?php\ndefine('DB_PASSWORD', '${KEY}');\n`, "<?php\ndefine('DB_PASSWORD', getenv('DB_PASSWORD'));\n"],
  ["a.rb", `connect(api_key: "${KEY}")\n`, 'connect(api_key: ENV.fetch("API_KEY"))\n'],
  [
    "a.py",
    `\ufeffimport sys\r\npassword = "${KEY}"\r\n`,
    '\ufeffimport os\r\nimport sys\r\npassword = os.environ["PASSWORD"]\r\n',
  ],
  ["b.py", `import os\nDB_URL = "postgres://app:${KEY}@db/shop"\n`, 'import os\nDB_URL = os.environ["DB_URL"]\n'],
  ["c.py", `pwd = "${KEY}"\nimport os\n`, 'import os\n\npwd = os.environ["C_PWD"]\nimport os\n'],
])("%s is rewritten in its own way", async (name, before, after) => {
  const { call, dir } = await project({ [name]: before });
  expect((await apply(call)).refused).toEqual([]);
  expect(read(dir, name)).toBe(after);
});

test("it is a dry run unless told, and overwrites nothing", async () => {
  const files = {
    "shop.py": `API_KEY = "${KEY}"\n`,
    "b.js": `const apiKey = "${KEY}";\n`,
    ".gitignore": ".env\n!.env",
  };
  const { call, dir } = await project(files);
  write(dir, { ".env": "export API_KEY=earlier", ".env.example": "API_KEY=\n" });
  const planned = await call("secrets_replace");
  expect([planned.status, ...planned.replacements.map(({ variable }) => variable)]).toEqual([
    "planned",
    "B_API_KEY",
    "B_API_KEY",
  ]);
  expect(read(dir, "shop.py")).toBe(files["shop.py"]);
  await apply(call);
  expect(read(dir, ".env")).toBe(`export API_KEY=earlier\nB_API_KEY=${KEY}\n`);
  expect(read(dir, ".env.example")).toBe("API_KEY=\nB_API_KEY=\n");
  expect(read(dir, ".gitignore")).toBe(".env\n!.env\n.env\n");
  expect(await apply(call)).toMatchObject({ applied: false, replacements: [] });
});

test.each([
  [{ "a.py": `# password = "${KEY}"\n` }, "not within one string"],
  [{ "a.py": `os = "linux"\npassword = "${KEY}"\n` }, "another meaning"],
  [{ "a.py": `url = "postgres://app:${KEY}@db/shop\\t"\n` }, "code or escapes"],
  [{ "a.ts": `enum Keys { ApiKey = "${KEY}" }\n` }, "may stand there"],
  [{ "a.js": `"use client";\nconst apiKey = "${KEY}";\n` }, "browser"],
  [
    { "a.go": `package a\nconst apiKey = "${KEY}"\n`, "b.go": 'package a\nconst header = "Key " + apiKey\n' },
    "only a constant",
  ],
  [{ "a.go": `package a\ntype Password string\nconst apiKey Password = "${KEY}"\n` }, "a type of its own"],
  [
    { "A.java": `class A { static final String API_KEY = "${KEY}"; @Header(API_KEY) void f() {} }\n` },
    "only a constant",
  ],
  [{ "a.php": `<?php\nclass A { const API_KEY = '${KEY}'; }\n` }, "may stand there"],
  [{ "a.rs": `const API_KEY: &str = "${KEY}";\n` }, "this language"],
  [{ "a.yaml": `password: ${KEY}\n` }, "not in code"],
  [{ "tests/test_a.py": `password = "${KEY}"\n` }, "in a test"],
])("what cannot be rewritten safely is refused: %#", async (files, why) => {
  const { call, dir } = await project(files);
  const answer = await apply(call);
  expect([answer.status, answer.refused[0].why]).toEqual(["refused", expect.stringContaining(why)]);
  expect([git(dir, "status", "--porcelain"), existsSync(join(dir, ".env"))]).toEqual(["", false]);
});

test("nothing is written where the values would be seen, or if one file cannot be", async () => {
  const { call, dir } = await project({ "a.py": `password = "${KEY}"\n`, ".env": "A=1\n" });
  expect((await apply(call)).error).toMatch(/Git tracks \.env/);
  expect((await apply(call, { env_file: "notes.txt" })).error).toMatch(/agents could read it/);
  expect((await apply(call, { env_file: "../.env" })).error).toMatch(/outside the workspace/);
  symlinkSync("a.py", join(dir, ".env.linked"));
  expect((await apply(call, { env_file: ".env.linked" })).error).toMatch(/is a link/);
  execFileSync("chmod", ["a-w", join(dir, "a.py")]);
  expect((await apply(call, { env_file: ".env.local" })).error).toMatch(/read-only/);
  expect(git(dir, "status", "--porcelain", "--ignored")).toBe("?? .env.linked\n");
});
