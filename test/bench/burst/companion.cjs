// A second extension, which shares Gatehouse's extension host and so feels its stalls.
const { writeFileSync } = require("node:fs");
const { monitorEventLoopDelay } = require("node:perf_hooks");
const { commands } = require("vscode");
const { stallFile } = require("./plan.json");

exports.activate = () => {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  commands.registerCommand("burst.prepare", () => {
    process.env.NODE_OPTIONS = `--require ${JSON.stringify(require.resolve("./feeder.cjs"))}`;
    return commands.executeCommand("gatehouse.restart");
  });
  commands.registerCommand("burst.lap", () => {
    writeFileSync(stallFile, String(delays.max / 1e6));
    delays.reset();
    delays.enable();
  });
};
