// A worker that is given an environment of its own runs only the preloads that this names.
const threads = require("node:worker_threads");

/** @param {string} preload The option that loads the guard. */
module.exports = (preload) => {
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options], kind) {
      const env = options?.env;
      if (!env || typeof env !== "object" || env.NODE_OPTIONS?.includes(preload)) {
        return Reflect.construct(Worker, [file, options], kind);
      }
      const NODE_OPTIONS = `${preload} ${env.NODE_OPTIONS ?? ""}`;
      return Reflect.construct(Worker, [file, { ...options, env: { ...env, NODE_OPTIONS } }], kind);
    },
  });
};
