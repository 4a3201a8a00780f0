#!/usr/bin/env node
// The `gatehouse` command. An agent waits for a hook at each call, so that loads none of the rest.
const [command, ...args] = process.argv.slice(2);
if (command === "hook" && args.length > 0 && !args.includes("--help") && !args.includes("-h"))
  void import("../agents/hooks/client.js").then(({ runHook }) => runHook(args));
else void import("./program.js");
