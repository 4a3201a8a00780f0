export interface Draft {
  text: string;
  sending: boolean;
  /** Why it could not be sent. */
  problem: string | null;
}

/** Arguments that are being edited, by call. One is kept until it is sent or cancelled. */
export class Drafts {
  readonly #drafts = new Map<string, Draft>();
  readonly #changed: () => void;

  constructor(saved: [id: string, text: string][], changed: () => void) {
    for (const [id, text] of saved) this.#drafts.set(id, { text, sending: false, problem: null });
    this.#changed = changed;
  }

  /** One that is on its way is left out, so that a rebuilt page does not offer to send it twice. */
  get saved(): [id: string, text: string][] {
    return [...this.#drafts].flatMap(([id, { text, sending }]) => (sending ? [] : [[id, text]]));
  }

  of(id: string): Draft | undefined {
    return this.#drafts.get(id);
  }

  write(id: string, text: string): void {
    this.#drafts.set(id, { text, sending: false, problem: null });
    this.#changed();
  }

  markSending(id: string): void {
    const draft = this.of(id);
    if (draft) this.#drafts.set(id, { ...draft, sending: true, problem: null });
    this.#changed();
  }

  settle(id: string, problem: string | null): void {
    const draft = this.of(id);
    if (!draft?.sending) return;
    if (problem === null) this.#drafts.delete(id);
    else this.#drafts.set(id, { ...draft, sending: false, problem });
    this.#changed();
  }

  discard(id: string): void {
    this.#drafts.delete(id);
    this.#changed();
  }
}
