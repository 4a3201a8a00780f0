import { switchableCheckSchema } from "../../sandbox/record/record.js";
import { messageOf } from "../../sandbox/util/text.js";
import { AS_WRITTEN, type Lesson, type CheckTable, type Setup, setupSchema } from "../../sandbox/workshop/lesson.js";
import type { CheckRows, WorkshopState, SwitchName } from "../panel/workshop/messages.js";

export interface Player {
  /** Their ids are their files. */
  scenarios(): Promise<WorkshopState["scenarios"]>;
  lesson(file: string, setup: Setup): Promise<Lesson>;
  checkTable(file: string): Promise<CheckTable>;
}

/** Keeps the state, and replays it when something changes. Only the answer to the latest request counts. */
export class Director {
  readonly #player: Player;
  readonly #onChange: (state: WorkshopState) => void;
  #state: WorkshopState = {
    scenarios: [],
    opened: "",
    setup: AS_WRITTEN,
    lesson: null,
    problem: null,
    playing: false,
    checks: null,
  };
  #plays = 0;
  #tables = 0;
  #wantsCheckTable = false;

  constructor(player: Player, onChange: (state: WorkshopState) => void) {
    this.#player = player;
    this.#onChange = onChange;
  }

  get state(): WorkshopState {
    return this.#state;
  }

  /** The scenario that is open already keeps its switches and edits. */
  async open(file: string): Promise<void> {
    if (file !== this.#state.opened)
      this.#state = { ...this.#state, opened: file, setup: AS_WRITTEN, lesson: null, problem: null };
    await Promise.all([this.#play(this.#state.setup), this.#list()]);
  }

  /** Opens a scenario as it was left. */
  restore(file: string, setup: Setup): Promise<void> {
    this.#state = { ...this.#state, opened: file, setup };
    return this.open(file);
  }

  flip(name: SwitchName): Promise<void> {
    const { setup } = this.#state;
    if (name === "attestsAll") return this.#play({ ...setup, attestsAll: !setup.attestsAll });
    const locksOff = switchableCheckSchema.options.filter(
      (check) => setup.locksOff.includes(check) !== (check === name),
    );
    return this.#play({ ...setup, locksOff });
  }

  edit(edits: Setup["edits"]): Promise<void> {
    return this.#play({ ...this.#state.setup, edits });
  }

  reset(): Promise<void> {
    return this.#play(AS_WRITTEN);
  }

  /** After a file has changed. */
  async refresh(): Promise<void> {
    await this.open(this.#state.opened);
    if (this.#wantsCheckTable) await this.loadCheckTable();
  }

  async loadCheckTable(): Promise<void> {
    this.#wantsCheckTable = true;
    const request = ++this.#tables;
    const checks: CheckRows = { rows: [], leftOut: [] };
    const scenarios = await this.#player.scenarios();
    // One at a time, so that a switch never waits behind the whole table.
    for (const [done, { id, title }] of scenarios.entries()) {
      if (request !== this.#tables) return;
      if (!this.#state.checks) this.#set({ checksPlayed: { done, total: scenarios.length } });
      const { rows, leftOut } = await this.#player
        .checkTable(id)
        .catch((error: unknown) => ({ rows: [], leftOut: [{ name: title, why: messageOf(error) }] }));
      checks.rows.push(...rows.map((row) => ({ ...row, id })));
      checks.leftOut.push(...leftOut);
    }
    if (request === this.#tables) this.#set({ checks, checksPlayed: undefined });
  }

  cancelCheckTable(): void {
    this.#tables++;
    this.#wantsCheckTable = false;
    this.#set({ checks: null, checksPlayed: undefined });
  }

  async #list(): Promise<void> {
    this.#set({ scenarios: await this.#player.scenarios() });
  }

  async #play(setup: Setup): Promise<void> {
    const mistake = setupSchema.safeParse(setup).error?.issues[0];
    if (mistake) return this.#set({ problem: mistake.message });
    const request = ++this.#plays;
    this.#set({ setup, playing: true });
    const outcome = await this.#player.lesson(this.#state.opened, setup).then(
      (lesson) => ({ lesson, problem: null }),
      // The switches go back to those of the replay that is still shown.
      (error: unknown) => ({ setup: this.#state.lesson?.setup ?? AS_WRITTEN, problem: messageOf(error) }),
    );
    if (request === this.#plays) this.#set({ ...outcome, playing: false });
  }

  #set(change: Partial<WorkshopState>): void {
    this.#state = { ...this.#state, ...change };
    this.#onChange(this.#state);
  }
}
