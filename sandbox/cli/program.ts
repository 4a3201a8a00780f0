// The commands and their flags. Each command's code is loaded only when it runs, so that `serve` starts quickly.
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { AGENTS } from "../agents/names.js";
import { reportError } from "../runtime/report-error.js";

const BAD_INPUT = 2;

const program = new Command("gatehouse")
  .description("A debugger for the authorization of MCP tool calls.")
  .version(manifest.version)
  .showHelpAfterError("Run it with --help to see what it takes.")
  .addHelpText("after", "\nExit codes: 0 all is as expected; 1 something failed or was found; 2 bad input.")
  .exitOverride();

function command(name: string, description: string, parent = program, otherwise = "the demo"): Command {
  return parent
    .command(name)
    .description(description)
    .option("--config <file>", `the configuration (default: the nearest gatehouse.yaml, else ${otherwise})`);
}

async function exitWith(code: Promise<number> | number): Promise<void> {
  process.exitCode = await code;
}

function portNumber(given: string): number {
  if (!/^\d{1,5}$/.test(given) || Number(given) > 65_535) throw new InvalidArgumentError("A port is 0 to 65535.");
  return Number(given);
}

/** Takes `--off a,b` and `--off a --off b` alike. */
function checkNames(given: string, earlier: string[] = []): string[] {
  const checks = ["attestation", "origins", "rules"];
  const names = [...earlier, ...given.split(",").map((name) => name.trim().toLowerCase())];
  if (names.some((name) => !checks.includes(name)))
    throw new InvalidArgumentError(`The checks are ${checks.join(", ")}.`);
  return checks.filter((check) => names.includes(check));
}

command("replay", "Play scenarios through the gate.")
  .argument("[scenarios...]", "names, files or folders (default: the workspace's, else the built-in ones)")
  .option("--list", "list the scenarios and play none")
  .option("--json", "print the call records and effects as one JSON document")
  .option("--junit <file>", "also write the results as JUnit XML")
  .option("--html <file>", "also write one self-contained page that compares the gates")
  .addOption(
    new Option("--mode <mode>", "the gate (default: enforce; trust-receipt is UNSAFE, and for mocks only)")
      .choices(["enforce", "audit-only", "trust-receipt"])
      .conflicts("compare"),
  )
  .option(
    "--off <checks>",
    "UNSAFE, for mocks only: switch off attestation, origins or rules, with commas between",
    checkNames,
  )
  .option("--compare", "play under audit-only, trust-receipt (UNSAFE) and enforce, side by side")
  .option("--watch", "play again whenever a scenario or its configuration changes")
  .action(async (wanted, flags) => exitWith((await import("./commands/replay.js")).replayCommand(wanted, flags)));

command("check", "Check the configuration and scenarios, and play nothing.")
  .argument("[paths...]", "files or folders (default: the workspace's)")
  .option(
    "--strict",
    "fail on warnings too, and name each argument of a writing tool that is neither sensitive nor free",
  )
  .action(async (wanted, flags) => exitWith((await import("./commands/check.js")).checkCommand(wanted, flags)));

command("probe", "Attack the bindings with values planted in the honest scenarios, and run no tool.")
  .argument("[scenarios...]", "names, files or folders (default: the workspace's, else the built-in ones)")
  .option("--json", "print the holes as one JSON document")
  .option("--save <folder>", "also write each hole there, as a scenario")
  .action(async (wanted, flags) => exitWith((await import("./commands/probe.js")).probeCommand(wanted, flags)));

command("init", "Write a starter configuration and one scenario. It overwrites nothing.").action(async (flags) =>
  exitWith((await import("./commands/init.js")).initCommand(flags)),
);

command("import", "Add the servers of an mcp.json to the configuration, and draft a binding for each tool.")
  .argument("[file]", "an mcp.json, or an agent's settings (default: the project's, or else your agent's own)")
  .action(async (file, flags) => exitWith((await import("./commands/import.js")).importCommand(file, flags)));

command("login", "Sign in to a remote server that asks for OAuth.")
  .argument("[server]", "its name (default: each one that asks)")
  .option("--no-browser", "print the page's address, and open nothing")
  .action(async (server, flags) => exitWith((await import("./commands/login.js")).loginCommand(server, flags)));

command("logout", "Forget the sign-in to a remote server.")
  .argument("[server]", "its name (default: all of this configuration's)")
  .action(async (server, flags) => exitWith((await import("./commands/login.js")).logoutCommand(server, flags)));

program
  .command("connect")
  .description("Add hooks to an agent's settings in this project, so that Gatehouse judges its calls.")
  .addArgument(new Argument("<agent>", "the agent").choices(AGENTS))
  .addOption(
    new Option("--mode <mode>", "audit-only records each verdict and stops nothing")
      .choices(["enforce", "audit-only"])
      .default("enforce"),
  )
  .option("--remove", "take back what connect added")
  .action(async (agent, flags) => exitWith((await import("./commands/connect.js")).connectCommand(agent, flags)));

program
  .command("disconnect")
  .description("The same as connect --remove.")
  .addArgument(new Argument("<agent>", "the agent").choices(AGENTS))
  .action(async (agent) =>
    exitWith((await import("./commands/connect.js")).connectCommand(agent, { mode: "enforce", remove: true })),
  );

command("review", "Judge the calls in an agent's transcript, and run nothing.", program, "the presets alone")
  .argument(
    "[files...]",
    "transcripts, or an agent's name for its latest (default: this project's latest conversation)",
  )
  .option("--all", "list every allowed call too")
  .option("--json", "print the call records as one JSON document")
  .action(async (files, flags) => exitWith((await import("./commands/review.js")).reviewCommand(files, flags)));

program
  .command("approve")
  .description("Show an agent's calls that wait for a person, and take your answer.")
  .action(async () => exitWith((await import("./commands/approve.js")).approveCommand()));

// With its arguments given it never gets here. It is listed for its help.
program
  .command("hook")
  .description("What an agent's hooks run: one event on stdin, the agent's answer on stdout.")
  .argument("<agent>", "the agent whose file holds the hook")
  .argument("[event]", "the agent's name for the event")
  .option("--mode <mode>", "audit-only logs each verdict and stops nothing");

program
  .command("background", { hidden: true })
  .argument("<project>")
  .action(async (project) => (await import("../agents/background/process.js")).runBackground(project));

command("pin", "Show how pinned tools' definitions have changed, or accept them.")
  .argument("[tools...]", "the tools (default: every pinned one)")
  .option("--accept", "accept the definitions that they have now")
  .action(async (tools, flags) => exitWith((await import("./commands/pin.js")).pinCommand(tools, flags)));

command("conformance", "Run our conformance vectors, or those under a folder.")
  .argument("[folder]", "a folder of vectors")
  .option("--json", "print the results as one JSON document")
  .action(async (folder, flags) =>
    exitWith((await import("./commands/conformance.js")).conformanceCommand(folder, flags)),
  );

command("serve", "Run the gated MCP server, on stdio or HTTP.")
  .option("--http <port>", "serve Streamable HTTP on 127.0.0.1 (0: any free port)", portNumber)
  .option("--no-token", "let HTTP clients in with no bearer token")
  .addOption(
    new Option("--mode <mode>", "audit-only logs each verdict and stops nothing")
      .choices(["enforce", "audit-only"])
      .default("enforce"),
  )
  .addOption(new Option("--host <who>", "who stamps the calls").choices(["stand-in", "client"]).default("stand-in"))
  .option("--user-said <text>", "the user's message, for the stand-in host")
  .option("--scenario <name>", "serve that scenario's mock world, for a real model to meet its poison")
  .option("--audit <file>", "append each call to this chained log")
  .addOption(
    new Option("--denials <form>", "how a denial is sent (default: as configured)").choices(["error", "result"]),
  )
  .action(async (flags) => exitWith((await import("./commands/serve.js")).serveCommand(flags)));

const audit = program.command("audit").description("Work with audit logs.");

command("verify", "Check a log's chain, and name the first bad line.", audit)
  .argument("<file>", "the log")
  .option("--head <hash>", "the head hash that the log must end with")
  .action(async (file, flags) => exitWith((await import("./commands/audit.js")).verifyCommand(file, flags)));

audit
  .command("show")
  .description("Print a log's call records in full, as JSON lines.")
  .argument("<file>", "the log")
  .action(async (file) => exitWith((await import("./commands/audit.js")).showCommand(file)));

audit
  .command("release")
  .description("List a log's calls with an unknown outcome, or lift their hold on identical calls.")
  .argument("<file>", "the log")
  .argument("[ids...]", "the calls to release (default: list them, and release none)")
  .action(async (file, ids) => exitWith((await import("./commands/audit.js")).releaseCommand(file, ids)));

program
  .command("editor", { hidden: true })
  .action(async () => exitWith((await import("../editor/process.js")).editorCommand()));

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
// Nothing on stderr is worth ending a call for, and there is nowhere left to report this.
process.stderr.on("error", () => {});

// Left to guess, commander takes Electron for a packaged app, whose arguments start one place earlier.
program
  .parseAsync(process.argv, { from: "node" })
  .catch((error: unknown) => {
    if (error instanceof CommanderError) return void (process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT);
    reportError(error);
    process.exitCode = BAD_INPUT;
  })
  .finally(() => {
    // A module that never finished loading may hold a socket or a timer, which would keep the command alive.
    if (process.exitCode === BAD_INPUT) process.stdout.write("", () => process.stderr.write("", () => process.exit()));
  });
