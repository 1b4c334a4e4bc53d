// Every TCP client of Node's, from fetch to http2, ends in a socket's connect.
const { subscribe } = require("node:diagnostics_channel");
const { Socket } = require("node:net");
const { failure, stack } = require("./ask.cjs");

/** @type {(args: any[]) => [any, any]} The options and the listener, from any form of connect's arguments. */
function optionsOf(args) {
  const [first, second] = args;
  // net.connect passes them on as a pair.
  if (Array.isArray(first)) return [first[0], first[1] ?? undefined];
  const listener = typeof args.at(-1) === "function" ? args.at(-1) : undefined;
  if (typeof first === "object" && first !== null) return [first, listener];
  if (typeof first === "string" && !(Number(first) >= 0)) return [{ path: first }, listener];
  return [{ port: first, host: typeof second === "string" ? second : undefined }, listener];
}

/** @param {import("./ask.cjs").Ask} ask */
module.exports = (ask) => {
  // A fetch's socket knows neither the URL nor who wanted it.
  /** @type {Map<string, { url: string, stack: string }>} */
  const fetches = new Map();
  subscribe("undici:request:create", (/** @type {any} */ { request }) => {
    if (!URL.canParse(request.origin)) return;
    const { hostname, port, protocol, origin } = new URL(request.origin);
    const address = `${hostname.replace(/^\[|\]$/g, "")} ${port || (protocol === "https:" ? 443 : 80)}`;
    fetches.set(address, { url: `${origin}${request.path}`, stack: stack() });
  });

  const connect = /** @type {Function} */ (Socket.prototype.connect);
  Socket.prototype.connect = function (/** @type {any[]} */ ...args) {
    const [options, listener] = optionsOf(args);
    const port = Number(options.port);
    const host = options.host || "localhost";
    // That is a Unix socket, or arguments that Node refuses.
    if (options.path || !Number.isInteger(port) || typeof host !== "string") return connect.apply(this, args);

    const origin = fetches.get(`${host} ${port}`);
    fetches.delete(`${host} ${port}`);
    const { refusal, ...target } = ask({ kind: "tcp", host, port, url: options.href, ...origin });
    if (!refusal) return connect.call(this, { ...options, ...target }, listener);
    // A lookup that fails ends the socket as any failure to connect does. Node looks up only a name.
    const error = Object.assign(failure(refusal, "ECONNREFUSED"), { syscall: "connect", address: host, port });
    /** @type {import("node:net").LookupFunction} */
    const lookup = (_name, _options, done) => setImmediate(done, error, "");
    return connect.call(this, { ...options, host: "localhost", lookup }, listener);
  };
};
