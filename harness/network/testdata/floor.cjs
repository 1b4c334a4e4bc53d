// Lies beneath the guard in its tests, so that the system is asked about no name even if the guard is broken.
const dns = require("node:dns");
const { isIP } = require("node:net");

for (const owner of [dns, dns.promises]) {
  owner.lookup = new Proxy(owner.lookup, {
    apply(lookup, self, args) {
      if (args[0] !== "localhost" && !isIP(args[0])) throw new Error(`the guard let a lookup of ${args[0]} through`);
      return Reflect.apply(lookup, self, args);
    },
  });
}
