// Guards each UDP socket as it is made, so that dgram need not be loaded.
const { subscribe } = require("node:diagnostics_channel");
const { failure } = require("./ask.cjs");

/** @type {(socket: any, ask: import("./ask.cjs").Ask) => void} */
function guard(socket, ask) {
  const loopback = socket.type === "udp6" ? "::1" : "127.0.0.1";

  /** @type {(method: string, portAt: (args: any[]) => number, unheard: (error: Error) => void) => void} */
  const wrap = (method, portAt, unheard) => {
    const original = socket[method];
    socket[method] = (/** @type {any[]} */ ...args) => {
      const at = portAt(args);
      const port = Number(args[at]);
      if (!Number.isInteger(port)) return original.apply(socket, args);
      const named = args[at + 1] && typeof args[at + 1] === "string" && args[at + 1] !== "localhost";
      const done = args.slice(at + 1).find((arg) => typeof arg === "function");
      const { refusal, host } = ask({ kind: "udp", host: named ? args[at + 1] : loopback, port });
      if (refusal) return void setImmediate(done ?? unheard, failure(refusal, "ECONNREFUSED"));
      return original.call(socket, ...args.slice(0, at), port, host, done);
    };
  };

  const isConnected = () => {
    try {
      return Boolean(socket.remoteAddress());
    } catch {
      return false;
    }
  };
  /** @param {any[]} args The message, perhaps an offset and a length, and a port unless the socket is connected. */
  const portOfSend = (args) => {
    if (isConnected()) return -1;
    return args[4] || (args[3] && typeof args[3] !== "function") ? 3 : 1;
  };
  // Node too drops the error of a send that has no callback.
  wrap("send", portOfSend, () => {});
  wrap(
    "connect",
    () => 0,
    (error) => socket.emit("error", error),
  );
}

/** @param {import("./ask.cjs").Ask} ask */
module.exports = (ask) => subscribe("udp.socket", (/** @type {any} */ { socket }) => guard(socket, ask));
