// Calls servers that it has started itself, and the harness's at the address in its argument.
import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import http from "node:http";
import { promisify } from "node:util";

const listening = async (...where) => {
  const server = http.createServer((_, response) => response.end("own")).listen(...where);
  await once(server, "listening");
  return server;
};
const text = async (url) => (await fetch(url)).text();

const said = [await text(`http://${process.argv[2]}/`)];
for (const [bound, called] of [
  ["127.0.0.1", "localhost"],
  ["::1", "localhost"],
  ["::1", "[::1]"],
  ["localhost", "localhost"],
]) {
  said.push(await text(`http://${called}:${(await listening(0, bound)).address().port}/`));
}

const server = await listening(0, "127.0.0.1");
const { port } = server.address();
said.push((await promisify(execFile)("curl", ["-sS", `http://localhost:${port}/`])).stdout);

await listening("own.sock");
const [response] = await once(http.get({ socketPath: "own.sock" }), "response");
said.push(String((await once(response, "data"))[0]));

const receiver = createSocket("udp4").bind(0, "127.0.0.1");
await once(receiver, "listening");
createSocket("udp4").send("own", receiver.address().port, "localhost");
said.push(String((await once(receiver, "message"))[0]));

process.stdout.write(said.join(" "), () => process.exit());
