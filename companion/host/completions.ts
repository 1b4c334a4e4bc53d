// Asks the extensions' completion providers, and their commands, about the draft.
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { type AutocompleteItem, type AutocompleteProvider, CombinedAutocompleteProvider } from "@earendil-works/pi-tui";
import { messageOf, type Parts } from "./parts.ts";
import type { Insides } from "./pi_insides.ts";

/** Those of Pi's editor. */
const TRIGGERS = ["@", "#"];
const MAX_ITEMS = 200;

type Wrap = Parameters<ExtensionUIContext["addAutocompleteProvider"]>[0];

/** The draft, as the text on each side of the cursor. */
export interface Around {
  before: string;
  after: string;
}

function position({ before, after }: Around): [lines: string[], line: number, column: number] {
  const above = before.split("\n");
  return [(before + after).split("\n"), above.length - 1, above.at(-1)?.length ?? 0];
}

export class Completions {
  readonly #insides: Insides;
  readonly #parts: Parts;
  readonly #owners: string[] = [];
  readonly #triggers = new Set<string>();
  #provider: AutocompleteProvider;
  #asking = new AbortController();

  constructor(insides: Insides, parts: Parts) {
    this.#insides = insides;
    this.#parts = parts;
    // The editor has its own menus for commands and files, so only the arguments of commands are left.
    const ofCommands = () => {
      const commands = insides.commands().map((command) => ({ ...command, name: command.invocationName }));
      return new CombinedAutocompleteProvider(commands, insides.session.sessionManager.getCwd());
    };
    this.#provider = {
      getSuggestions: async (lines, line, column, { signal }) =>
        line === 0 && /^\/\S+ [^@]*$/.test(lines[0]?.slice(0, column) ?? "")
          ? ofCommands().getSuggestions(lines, line, column, { signal })
          : null,
      applyCompletion: (...choice) => ofCommands().applyCompletion(...choice),
    };
  }

  add(owner: string, wrap: Wrap): void {
    try {
      this.#provider = wrap(this.#provider);
      this.#owners.push(owner);
      for (const trigger of [...TRIGGERS, ...(this.#provider.triggerCharacters ?? [])]) this.#triggers.add(trigger);
    } catch (error) {
      this.#parts.say(`${owner}: its completion failed: ${messageOf(error)}`);
    }
  }

  offers(): { owners: string[]; triggers: string[]; commands: string[] } {
    const commands = this.#insides.commands().filter((command) => command.getArgumentCompletions);
    return {
      owners: this.#owners,
      triggers: [...this.#triggers],
      commands: commands.map((each) => each.invocationName),
    };
  }

  async #attempt<Result>(run: () => Result | Promise<Result>, signal?: AbortSignal): Promise<Result | undefined> {
    try {
      return await run();
    } catch (error) {
      if (!signal?.aborted)
        this.#parts.say(`${this.#owners.join(", ") || "a command"}: its completion failed: ${messageOf(error)}`);
    }
  }

  suggest(draft: Around, force: boolean) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    return this.#attempt(async () => {
      const found = await this.#provider.getSuggestions(...position(draft), { signal, force });
      return found ? { prefix: found.prefix, items: found.items.slice(0, MAX_ITEMS) } : undefined;
    }, signal);
  }

  apply(draft: Around, item: AutocompleteItem, prefix: string): Promise<Around | undefined> {
    return this.#attempt(() => {
      const { lines, cursorLine, cursorCol } = this.#provider.applyCompletion(...position(draft), item, prefix);
      const cursor = lines.slice(0, cursorLine).reduce((sum, line) => sum + line.length + 1, cursorCol);
      const text = lines.join("\n");
      return { before: text.slice(0, cursor), after: text.slice(cursor) };
    });
  }
}
