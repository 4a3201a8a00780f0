import { lintScenario } from "../../config/lint-scenario.js";
import { scenarioName } from "../../config/locate.js";
import { throwIfErrors } from "../../config/problem.js";
import { loadScenario } from "../../config/scenario.js";
import { compare } from "../../replay/workshop/compare.js";
import type { Lesson, LockTable } from "../../replay/workshop/lesson.js";
import { lockTableOf, type Playable } from "../../replay/workshop/lock-table.js";
import { reportPage } from "../report-page.js";
import { Configs } from "./configs.js";
import type { Handlers, Params } from "./protocol.js";

// The workshop's requests. Its unsafe gates are played against mocks only, and leave nothing in the workspace's log.

export function lessonHandlers(configs: Configs): Pick<Handlers, "lesson" | "lockTable" | "exportLesson"> {
  async function load(file: string): Promise<Playable> {
    const scenario = loadScenario(file);
    const { running, error } = await configs.open(scenario.configFile);
    if (!running || error) throw error;
    const { config, tools } = running.base;
    throwIfErrors(lintScenario(scenario, tools));
    return { scenario, config };
  }

  async function lesson({ file, setup }: Params<"lesson">): Promise<Lesson> {
    const { scenario, config } = await load(file);
    return (await compare(scenario, config, setup)).lesson;
  }

  function lockTable({ files }: Params<"lockTable">): Promise<LockTable> {
    return lockTableOf(files.map((file) => ({ name: scenarioName(file), load: () => load(file) })));
  }

  return {
    lesson,
    lockTable,
    exportLesson: async (params) => ({
      html: reportPage({ lessons: [await lesson(params)], lockTable: await lockTable(params) }),
    }),
  };
}
