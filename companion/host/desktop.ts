// An extension calls for the user's attention with a control sequence, which must not reach the user's terminal.

// Those of rxvt, kitty and iTerm2. With a number after it, the last one is no notification.
const NOTIFICATION = /^(?:777;notify;|99;[^;]*;|9;(?!\d+(?:;|$)))(.+)/s;

/** The words of each notification in some output. */
export function notificationsIn(output: string): string[] {
  return output
    .split("\x1b]")
    .slice(1)
    .flatMap((rest) => NOTIFICATION.exec(rest.split("\x07")[0]?.split("\x1b")[0] ?? "")?.[1]?.replace(";", ": ") ?? []);
}

/** Pi has led its standard output to the log by now, and it still goes there. */
export function overhearNotifications(notify: (words: string) => void): void {
  const write = process.stdout.write;
  process.stdout.write = function (this: unknown, ...args: Parameters<typeof write>) {
    if (typeof args[0] === "string") for (const words of notificationsIn(args[0])) notify(words);
    return write.apply(this, args);
  } as typeof write;
}
