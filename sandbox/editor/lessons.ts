import { scenarioName } from "../config/locate.js";
import { lintScenario } from "../scenario/lint-scenario.js";
import { loadScenario } from "../scenario/scenario.js";
import { checkTableOf, type Playable } from "../workshop/check-table.js";
import { compare } from "../workshop/compare.js";
import type { Lesson, CheckTable } from "../workshop/lesson.js";
import { reportPage } from "../workshop/report-page.js";
import { throwIfErrors } from "../yaml/problem.js";
import { Configs } from "./configs.js";
import type { Handlers, Params } from "./protocol.js";
import type { GiveWayFor } from "./stories.js";

// The workshop's requests. Its unsafe gates are played against mocks only, and leave nothing in the workspace's log.

export function lessonHandlers(
  configs: Configs,
  giveWayFor: GiveWayFor,
): Pick<Handlers, "lesson" | "checkTable" | "exportLesson"> {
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

  function checkTable({ files }: Params<"checkTable">, cancelled: AbortSignal): Promise<CheckTable> {
    const giveWay = giveWayFor(cancelled);
    return checkTableOf(
      files.map((file) => ({ name: scenarioName(file), load: () => giveWay().then(() => load(file)) })),
    );
  }

  return {
    lesson,
    checkTable,
    exportLesson: async (params, cancelled) => ({
      html: reportPage({ lessons: [await lesson(params)], checkTable: await checkTable(params, cancelled) }),
    }),
  };
}
