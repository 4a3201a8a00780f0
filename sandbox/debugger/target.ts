import type { Config } from "../config/config.js";
import type { CallRecord } from "../record/record.js";
import type { Timeline } from "./timeline.js";

export interface Target {
  config: () => Config | undefined;
  /** The files whose breakpoints can be hit. */
  files: () => string[];
  start(timeline: Timeline, say: (text: string) => void): void;
  end(): void;
}

/** The three things that can be debugged. */
export interface Targets {
  scenario(file: string): Promise<Target>;
  recorded(records: CallRecord[]): Target;
  live(): Target;
  /** Sends the panel the calls that it has not had yet, so that it can show the one that is paused. */
  flush(): void;
}
