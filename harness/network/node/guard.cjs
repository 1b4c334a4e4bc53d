// The network guard's part in every Node of a sandbox. The sandbox's preload calls it.
const { askIn } = require("./ask.cjs");

/**
 * @param {string} folder The sandbox's folder for the guard.
 * @param {string} preload The path of the preload.
 */
module.exports = (folder, preload) => {
  const ask = askIn(folder);
  require("./tcp.cjs")(ask);
  require("./udp.cjs")(ask);
  require("./dns.cjs")(ask);
  require("./workers.cjs")(`--require=${preload}`);

  // The scenario's proxy is for other programs: Node connects directly, and gets a socket's own errors and timing.
  // A value that process.env only inherits, and does not list, is read by Pi's fetch but goes to no child.
  const { env } = process;
  if (env.PIVI_E2E_PROXY && env.PIVI_E2E_PROXY === env.https_proxy) {
    const direct = { no_proxy: { value: "*", writable: true, configurable: true } };
    Object.setPrototypeOf(env, Object.create(Object.getPrototypeOf(env), direct));
  }
};
