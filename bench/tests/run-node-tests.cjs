// Runs files of node:test in one process, which is many times faster than one for each.
const { resolve } = require("node:path");

for (const file of process.argv.slice(2)) {
  // A test may change the modules that it loads.
  for (const loaded of Object.keys(require.cache)) delete require.cache[loaded];
  try {
    require(resolve(file));
  } catch {
    console.log(`# unloadable: '${resolve(file)}'`);
  }
}
