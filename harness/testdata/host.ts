// A host that gives extensions components in RPC mode, and commands that use them. The event "close" ends each.
import childProcess from "node:child_process";
import { once } from "node:events";
import { AgentSession, BorderedLoader, type ExtensionAPI } from "@earendil-works/pi-coding-agent";

const { bindExtensions } = AgentSession.prototype;
AgentSession.prototype.bindExtensions = function (bindings) {
  const tui = { requestRender() {} };
  const custom = (create) => new Promise((done) => create(tui, bindings.uiContext.theme, {}, done));
  return bindExtensions.call(this, { ...bindings, mode: "tui", uiContext: { ...bindings.uiContext, custom } });
};

// As a real host does, it keeps programs from the RPC streams.
for (const name of ["spawn", "spawnSync"]) {
  const original = childProcess[name];
  childProcess[name] = (file, args, options) =>
    original(file, args, options?.stdio === "inherit" ? { ...options, stdio: "ignore" } : options);
}

export default function (pi: ExtensionAPI) {
  const show = (ctx, options = {}, create = (_tui, _theme) => ({ render: () => [], invalidate() {} })) =>
    ctx.ui.custom((tui, theme, _keys, done) => {
      pi.events.on("close", done);
      return create(tui, theme);
    }, options);
  const handlers = {
    component: (ctx) => show(ctx),
    passive: (ctx) => show(ctx, { overlay: true, overlayOptions: { nonCapturing: true } }),
    loader: async (ctx) => {
      await ctx.ui.confirm("Load?", "");
      await show(ctx, {}, (tui, theme) => {
        setImmediate(() => setImmediate(() => ctx.ui.setTitle("loading")));
        return new BorderedLoader(tui, theme, "Loading");
      });
    },
    program: () => once(childProcess.spawn("cat", ["gate"], { stdio: "inherit" }), "exit"),
    blocking: () => childProcess.spawnSync("cat", ["gate"], { stdio: "inherit" }),
  };
  for (const [name, run] of Object.entries(handlers)) {
    pi.registerCommand(name, { handler: async (_, ctx) => void (await run(ctx)) });
  }
  pi.registerTool({
    name: "ask",
    label: "ask",
    description: "Asks.",
    parameters: { type: "object", properties: {} },
    async execute(_id, _input, _signal, _update, ctx) {
      await show(ctx);
      return { content: [{ type: "text", text: "asked" }], details: {} };
    },
  });
}
