// xterm.js and its addon are loaded as plain scripts, which define these.
declare const Terminal: typeof import("@xterm/xterm").Terminal;
declare const SearchAddon: typeof import("@xterm/addon-search");
