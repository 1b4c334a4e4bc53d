// Knows which of Pi's promises are open, and which of those only wait for the user.
export class Work {
  #lastId = 0;
  readonly #open = new Map<number, string>();
  readonly #waits = new Set<number>();

  async track<Result>(name: string, run: () => Promise<Result>): Promise<Result> {
    const id = ++this.#lastId;
    this.#open.set(id, name);
    try {
      return await run();
    } finally {
      this.#open.delete(id);
    }
  }

  async waitForUser<Result>(ask: (id: number) => Promise<Result>): Promise<Result> {
    const id = ++this.#lastId;
    this.#waits.add(id);
    try {
      return await ask(id);
    } finally {
      this.#waits.delete(id);
    }
  }

  /** The newest prompt no longer counts. */
  leaveRunning(): void {
    this.#open.delete([...this.#open].findLast(([, name]) => name === "AgentSession.prompt")?.[0] ?? 0);
  }

  /** What began before an open dialog is taken to wait for it. What began later cannot have opened it. */
  inFlight(): string[] {
    const newestWait = Math.max(0, ...this.#waits);
    return [...this.#open].filter(([id]) => id > newestWait).map(([, name]) => name);
  }
}
