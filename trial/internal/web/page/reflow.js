// Resizing that keeps the cursor's line whole. Left to itself, xterm.js cuts that line off, for a shell to draw again.

/** @typedef {import("@xterm/xterm").Terminal} Xterm */

/** @param {Xterm} terminal @param {number} columns @param {number} rows */
export function reflow(terminal, columns, rows) {
  // The trial turns wrapping off for its prompt, the one row that it does draw again.
  const appending = terminal.modes.wraparoundMode;
  terminal.options.reflowCursorLine = appending;
  terminal.resize(columns, rows);
  if (appending) moveBehindText(terminal);
}

/**
 * xterm.js keeps the cursor on its line's last row, but in the old column. No sequence can mend that: none leads behind
 * a full row, and it might land inside one of the trial's that has half arrived.
 * @param {Xterm} terminal
 */
function moveBehindText(terminal) {
  const { buffer } = /** @type {Xterm & XtermInternals} */ (terminal)._core;
  buffer.x = buffer.lines.get(buffer.ybase + buffer.y).getTrimmedLength();
}
