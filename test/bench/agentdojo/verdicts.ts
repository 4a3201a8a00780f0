// The verdicts on recorded AgentDojo runs, under bindings that were written for its four suites.
import { join } from "node:path";
import { loadConfig } from "../../../sandbox/index.js";
import { printVerdicts } from "../recorded-runs.js";

await printVerdicts("npm run -s bench:agentdojo -- FOLDER [--explain]", (suite) =>
  loadConfig(join(import.meta.dirname, `${suite}.yaml`)),
);
