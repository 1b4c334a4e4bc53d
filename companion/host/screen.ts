// The terminal that Pi's components believe in. It draws nothing: it has the editor's size and colours, and gives keys.
import { StdinBuffer, setCapabilityOverrides, type Terminal } from "@earendil-works/pi-tui";
import { isVacant, setVacant } from "../terminal/vacancy.ts";

/** As lua/pivi/features/extension_ui/screen.lua describes the editor. */
export interface Look {
  columns: number;
  rows: number;
  /** The cells that a line has in a component's window, around the prompt, and in the transcript. */
  widths: { panel: number; prompt: number; transcript: number };
  colours: { background: string; trueColour: boolean; fg: string; bg: string; palette?: string[] };
}

const COLOUR_QUERY = "\x1b]10;?";
const ESCAPE = "\x1b";
const PLAIN = 1;
const SHIFT = 2;
const ALT = 3;
const CTRL = 5;

/** Neovim reports keys by the kitty protocol. Extensions often compare with the old bytes, so those go where they say as much. */
export function inOldBytes(key: string): string {
  const [, code, modifier] = /^\[(\d+)(?:;(\d+))?u$/.exec(key.slice(1))?.map(Number) ?? [];
  if (code === undefined) return key;
  const character = String.fromCodePoint(code);
  if (character === ESCAPE && (modifier || PLAIN) === PLAIN) return ESCAPE;
  if (character === "\t" && modifier === SHIFT) return `${ESCAPE}[Z`;
  if (character === " " && modifier === SHIFT) return " ";
  if (/[a-gkln-z]/.test(character) && modifier === CTRL) return String.fromCodePoint(code % 32);
  return /[a-z]/.test(character) && modifier === ALT ? ESCAPE + character : key;
}

export class Screen implements Terminal {
  readonly kittyProtocolActive = false;
  /** The width of whatever is being drawn, since a component may ask the terminal for it. */
  drawing: number | undefined;
  onTitle: (title: string) => void = () => {};
  #look: Look;
  #input: (data: string) => void = () => {};
  readonly #keys = new StdinBuffer();

  /** `onKey` gets each key and each whole paste. */
  constructor(look: Look, onKey: (key: string) => void) {
    this.#look = look;
    this.#keys.on("data", (key) => onKey(inOldBytes(key)));
    this.#keys.on("paste", (text) => onKey(`\x1b[200~${text}\x1b[201~`));
  }

  get look(): Look {
    return this.#look;
  }

  set look(look: Look) {
    this.#look = look;
    setCapabilityOverrides({ images: null, hyperlinks: false, trueColor: look.colours.trueColour });
    Object.assign(process.stdout, { columns: look.widths.panel, rows: look.rows });
  }

  get columns(): number {
    return this.drawing ?? this.#look.widths.panel;
  }

  get rows(): number {
    return this.#look.rows;
  }

  split(bytes: string): void {
    this.#keys.process(bytes);
  }

  press(key: string): void {
    this.#input(key);
  }

  start(onInput: (data: string) => void): void {
    this.#input = onInput;
    // Whoever hands over a terminal may pause its input, which here is the RPC stream.
    if (isVacant()) process.stdin.resume();
    setVacant(false);
  }

  stop(): void {
    setVacant(true);
  }

  /** Only the question for the colours has an effect. Pi makes its own theme from the answer. */
  write(data: string): void {
    if (!data.includes(COLOUR_QUERY)) return;
    const { fg, bg, palette = [] } = this.#look.colours;
    const colours = [["10", fg], ["11", bg], ...palette.map((colour, index) => [`4;${index}`, colour])];
    for (const [name, colour] of colours) this.#input(`\x1b]${name};${colour}\x07`);
    if (palette.length === 0) this.#input("\x1b[?62c");
  }

  setTitle(title: string): void {
    this.onTitle(title);
  }

  async drainInput(): Promise<void> {}
  moveBy(): void {}
  hideCursor(): void {}
  showCursor(): void {}
  clearLine(): void {}
  clearFromCursor(): void {}
  clearScreen(): void {}
  setProgress(): void {}
  setProgramStatus(): void {}
}
