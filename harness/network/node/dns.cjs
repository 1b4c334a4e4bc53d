// Guards each function that may send a DNS query, in its form with a callback and with a promise.
const dns = require("node:dns");
const { isIP } = require("node:net");
const { failure } = require("./ask.cjs");

const QUERY = /^(resolve|reverse$|lookup)/;
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/** @type {(method: string, name: string) => boolean} Whether the system answers without a name server. */
function isLocal(method, name) {
  if (method === "lookup") return name === "" || name === "localhost" || isIP(name) !== 0;
  return method === "lookupService" && LOOPBACK.includes(name);
}

/** @param {import("./ask.cjs").Ask} ask */
module.exports = (ask) => {
  /** @type {(owner: any, fail: (error: Error, args: any[]) => unknown) => void} */
  const guard = (owner, fail) => {
    for (const method of Object.getOwnPropertyNames(owner).filter((name) => QUERY.test(name))) {
      // A proxy keeps what util.promisify looks for.
      owner[method] = new Proxy(owner[method], {
        apply(query, self, [name, ...rest]) {
          if (typeof name !== "string" || isLocal(method, name)) return Reflect.apply(query, self, [name, ...rest]);
          const { refusal, host } = ask({ kind: method === "lookup" ? "lookup" : "dns", host: name });
          if (!refusal) return Reflect.apply(query, self, [host, ...rest]);
          return fail(Object.assign(failure(refusal, "ENOTFOUND"), { hostname: name }), rest);
        },
      });
    }
  };
  for (const owner of [dns, dns.Resolver.prototype])
    guard(owner, (error, args) => void setImmediate(args.at(-1), error));
  for (const owner of [dns.promises, dns.promises.Resolver.prototype]) guard(owner, (error) => Promise.reject(error));
};
