// Takes a JSON object that gives clients a port each, which the test listens on, and prints how each ended.
import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import dns, { lookup, promises, Resolver, setServers } from "node:dns";
import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net from "node:net";
import tls from "node:tls";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";

const inAnotherNode = (port) =>
  `require("node:net").connect(${port}, "127.0.0.1").on("error", (e) => say(e.code)).on("connect", () => say("reached"))`;
const udp = (type, use) =>
  new Promise((resolve, reject) => use(createSocket(type), (error) => (error ? reject(error) : resolve())));
const aimed = (resolver, port) => {
  resolver.setServers([`127.0.0.1:${port}`]);
  return resolver;
};

const clients = {
  fetch: (port) => fetch(`http://127.0.0.1:${port}/path?q=1`),
  "fetch by name": (port) => fetch(`https://Api.Example.localhost:${port}/`, { method: "POST", body: "x" }),
  http: (port) => once(http.get(`http://user:secret@localhost:${port}/page`), "response"),
  https: (port) => once(https.get({ host: "127.0.0.1", port }), "response"),
  http2: (port) =>
    once(
      http2.connect(`http://127.0.0.1:${port}`).on("error", () => {}),
      "connect",
    ),
  WebSocket: (port) => once(new WebSocket(`ws://127.0.0.1:${port}/`), "error").then(() => "error event"),
  net: (port) => once(net.connect(port, "127.0.0.1").end("early"), "connect"),
  "net with no host": (port) => once(new net.Socket().connect(String(port)), "connect"),
  "net over IPv6": (port) => once(net.connect({ host: "::1", port }), "connect"),
  tls: (port) => once(tls.connect(port, "localhost"), "secureConnect"),
  worker: async (port) => {
    const source = `const say = (text) => require("node:worker_threads").parentPort.postMessage(text); ${inAnotherNode(port)}`;
    return (await once(new Worker(source, { eval: true, env: {} }), "message"))[0];
  },
  "child with no environment": (port) => {
    const source = `const say = (text) => process.stdout.write(text, () => process.exit()); ${inAnotherNode(port)}`;
    return execFileSync(`${process.env.PIVI_E2E_SANDBOX}/bin/node`, ["-e", source], { env: {}, encoding: "utf8" });
  },
  udp: (port) => udp("udp4", (socket, done) => socket.send("x", port, done)),
  "udp with an offset": (port) =>
    udp("udp4", (socket, done) => socket.send(Buffer.from("xy"), 1, 1, port, "127.0.0.1", done)),
  "udp connected": (port) =>
    udp("udp4", (socket, done) =>
      socket.connect(port, "localhost", (error) => (error ? done(error) : socket.send("x", done))),
    ),
  "dns resolve4": (port) => {
    setServers([`127.0.0.1:${port}`]);
    return promisify(dns.resolve4)("a.localhost");
  },
  "dns Resolver": (port) => promisify(Resolver.prototype.resolveTxt).call(aimed(new Resolver(), port), "b.localhost"),
  "dns promises": (port) => aimed(new promises.Resolver(), port).resolve("c.localhost", "MX"),
  lookup: () => promisify(lookup)("d.localhost").then(({ address }) => (net.isIP(address) ? undefined : "no address")),
  "lookup as a promise": () => promises.lookup("e.localhost"),
};

const ends = {};
for (const [name, port] of Object.entries(JSON.parse(process.argv[2]))) {
  try {
    const result = await clients[name](port);
    ends[name] = typeof result === "string" ? result : "reached";
  } catch (error) {
    ends[name] = (error.cause ?? error).code ?? String(error);
  }
}
process.stdout.write(JSON.stringify(ends), () => process.exit());
