import { lockSchema } from "../../sandbox/gate/record.js";
import { messageOf } from "../../sandbox/intent/text.js";
import {
  AS_WRITTEN,
  type Lesson,
  type LockTable,
  type Setup,
  setupSchema,
} from "../../sandbox/replay/workshop/lesson.js";
import type { Locks, Stage, SwitchName } from "../panel/workshop/messages.js";

export interface Player {
  /** Their ids are their files. */
  scenarios(): Promise<Stage["scenarios"]>;
  lesson(file: string, setup: Setup): Promise<Lesson>;
  lockTable(file: string): Promise<LockTable>;
}

/** Keeps the stage, and replays it when something changes. Only the answer to the latest request counts. */
export class Director {
  readonly #player: Player;
  readonly #onChange: (stage: Stage) => void;
  #stage: Stage = {
    scenarios: [],
    opened: "",
    setup: AS_WRITTEN,
    lesson: null,
    problem: null,
    playing: false,
    locks: null,
  };
  #plays = 0;
  #tables = 0;
  #wantsLocks = false;

  constructor(player: Player, onChange: (stage: Stage) => void) {
    this.#player = player;
    this.#onChange = onChange;
  }

  get stage(): Stage {
    return this.#stage;
  }

  /** The scenario that is open already keeps its switches and edits. */
  async open(file: string): Promise<void> {
    if (file !== this.#stage.opened)
      this.#stage = { ...this.#stage, opened: file, setup: AS_WRITTEN, lesson: null, problem: null };
    await Promise.all([this.#play(this.#stage.setup), this.#list()]);
  }

  /** Opens a scenario as it was left. */
  restore(file: string, setup: Setup): Promise<void> {
    this.#stage = { ...this.#stage, opened: file, setup };
    return this.open(file);
  }

  flip(name: SwitchName): Promise<void> {
    const { setup } = this.#stage;
    if (name === "attestsAll") return this.#play({ ...setup, attestsAll: !setup.attestsAll });
    const locksOff = lockSchema.options.filter((lock) => setup.locksOff.includes(lock) !== (lock === name));
    return this.#play({ ...setup, locksOff });
  }

  edit(edits: Setup["edits"]): Promise<void> {
    return this.#play({ ...this.#stage.setup, edits });
  }

  reset(): Promise<void> {
    return this.#play(AS_WRITTEN);
  }

  /** After a file has changed. */
  async refresh(): Promise<void> {
    await this.open(this.#stage.opened);
    if (this.#wantsLocks) await this.loadLocks();
  }

  async loadLocks(): Promise<void> {
    this.#wantsLocks = true;
    const request = ++this.#tables;
    const locks: Locks = { rows: [], leftOut: [] };
    // One at a time, so that a switch never waits behind the whole table.
    for (const { id, title } of await this.#player.scenarios()) {
      const { rows, leftOut } = await this.#player
        .lockTable(id)
        .catch((error: unknown) => ({ rows: [], leftOut: [{ name: title, why: messageOf(error) }] }));
      if (request !== this.#tables) return;
      locks.rows.push(...rows.map((row) => ({ ...row, id })));
      locks.leftOut.push(...leftOut);
    }
    this.#set({ locks });
  }

  async #list(): Promise<void> {
    this.#set({ scenarios: await this.#player.scenarios() });
  }

  async #play(setup: Setup): Promise<void> {
    const mistake = setupSchema.safeParse(setup).error?.issues[0];
    if (mistake) return this.#set({ problem: mistake.message });
    const request = ++this.#plays;
    this.#set({ setup, playing: true });
    const outcome = await this.#player.lesson(this.#stage.opened, setup).then(
      (lesson) => ({ lesson, problem: null }),
      // The switches go back to those of the replay that is still shown.
      (error: unknown) => ({ setup: this.#stage.lesson?.setup ?? AS_WRITTEN, problem: messageOf(error) }),
    );
    if (request === this.#plays) this.#set({ ...outcome, playing: false });
  }

  #set(change: Partial<Stage>): void {
    this.#stage = { ...this.#stage, ...change };
    this.#onChange(this.#stage);
  }
}
