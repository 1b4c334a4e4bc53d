// xterm.js and its addon are loaded as plain scripts, which define these.
declare const Terminal: typeof import("@xterm/xterm").Terminal;
declare const SearchAddon: typeof import("@xterm/addon-search");

// What reflow.js needs beyond the API. The version of xterm.js is pinned.
interface XtermInternals {
  _core: {
    buffer: { x: number; y: number; ybase: number; lines: { get(row: number): { getTrimmedLength(): number } } };
  };
}
