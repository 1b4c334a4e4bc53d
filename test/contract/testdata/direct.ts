import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect, Socket } from "node:net";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function (pi: ExtensionAPI): void {
  pi.registerCommand("direct", {
    async handler(_, ctx) {
      const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
      await once(server, "listening");
      const { port } = server.address() as AddressInfo;
      const calls: unknown[] = [];
      Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
        apply(original, socket, args) {
          calls.push(Array.isArray(args[0]) && Number(args[0][0].port) === port);
          return Reflect.apply(original, socket, args);
        },
      });
      await fetch(`http://127.0.0.1:${port}/`);
      await once(connect(port, "127.0.0.1"), "connect");
      const child = execFileSync("sh", ["-c", "printenv no_proxy || printf unset"]);
      ctx.ui.notify(`pairs ${calls}, no_proxy ${process.env.no_proxy}, in a child ${child}`);
    },
  });
}
