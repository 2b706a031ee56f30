// How each project is mutated, and how its own runner says which files of tests fail.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../folders.js";

/**
 * @typedef {object} Suite
 * @property {RegExp} sources
 * @property {RegExp} tests
 * @property {Record<string, [RegExp, string]>} mutators For each kind, the lines that it takes and what they become.
 * @property {(folder: string, tests: string[]) => string[] | undefined} failures Each is a file, `::` and a name.
 * Nothing is given if the mutation does not compile, or hangs.
 */

/**
 * @param {string} cwd
 * @param {string} program
 * @param {string[]} args
 */
function attempt(cwd, program, ...args) {
  const env = { ...process.env, PYTHONPATH: "src", PYTHONPYCACHEPREFIX: join(scratch, "pycache") };
  return spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    timeout: 60_000,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
  });
}

/** @type {Suite} */
const click = {
  sources: /^src\/.*\.py$/,
  tests: /^tests\/test_\w+\.py$/,
  mutators: {
    raise: [/^( *)(def .*|\) -> .*):$/, "$1$2:\n$1    raise SystemError"],
    negate: [/^( *(?:el)?if )(.*):$/, "$1not ($2):"],
  },
  failures(folder, tests) {
    const options =
      "-q -rfE --tb=no --assert=plain --continue-on-collection-errors -p no:cacheprovider -o filterwarnings=default";
    const { stdout, status } = attempt(folder, "python", "-m", "pytest", ...options.split(" "));
    if (status === null) return undefined;
    // conftest.py did not load.
    if (status > 1) return tests;
    return [...stdout.matchAll(/^(?:FAILED|ERROR) (tests\/\S+)/gm)].map(([, id]) => id);
  },
};

/** @type {Suite} */
const pflag = {
  sources: /(?<!_test)\.go$/,
  tests: /(?<!export)_test\.go$/,
  mutators: {
    raise: [/^(func .*\{)$/, '$1\n\tpanic("mutant")'],
    negate: [/^(\t+if )([^;]*) \{$/, "$1!($2) {"],
  },
  // A panic ends the run, so each file has its own.
  failures(folder, tests) {
    const binary = join(scratch, "suite");
    const built = attempt(folder, "go", "test", "-c", "-vet=off", "-gcflags=-N -l", "-ldflags=-s -w", "-o", binary);
    if (built.status !== 0) return undefined;
    return tests.filter((file) => {
      const names = [...readFileSync(join(folder, file), "utf8").matchAll(/^func ((?:Test|Example)\w*)/gm)];
      const pattern = `^(${names.map(([, name]) => name).join("|")})$`;
      return attempt(folder, binary, "-test.timeout=10s", "-test.run", pattern).status !== 0;
    });
  },
};

/** @type {Suite} */
const findMyWay = {
  sources: /^(index|lib\/.*)\.js$/,
  tests: /^test\/.*\.test\.js$/,
  mutators: {
    raise: [/^(.*\bfunction\b.*\{| {2}(?!if|for|while|switch)\w+ \(.*\) \{)$/, "$1\n  throw new Error('mutant')"],
    negate: [/^( *(?:\} else )?if )(\(.*\)) \{$/, "$1(!$2) {"],
  },
  failures(folder, tests) {
    const script = fileURLToPath(new URL("run-node-tests.cjs", import.meta.url));
    const { stdout, status } = attempt(
      folder,
      process.execPath,
      "--test-reporter=tap",
      "--test-force-exit",
      script,
      ...tests,
    );
    if (status === null) return undefined;
    const places = stdout.matchAll(/^(?:# unloadable:| *location:) '([^':]+):?(\d*)/gm);
    return [...places].map(([, path, line]) => `${relative(folder, path)}::${line}`);
  },
};

export const SUITES = { click, pflag, "find-my-way": findMyWay };
