// A provider that lists the declared models alone, and sends their requests to the script.
import type { Api, Model, Provider } from "@earendil-works/pi-ai";
import { getApiProvider } from "@earendil-works/pi-ai/compat";
import { type Catalog, type Declared, KEY, nameOf, SCRIPTED } from "./catalog.ts";
import { originOf, type Upcoming } from "./request.ts";

type Stream = Provider["streamSimple"];

/** Some real models are told of tools within the conversation, where the checks of what is offered would miss them. */
const ALL_TOOLS_UP_FRONT = {
  supportsMidConvoToolChanges: false,
  supportsMidConvoToolAdditions: false,
  supportsAdditionalTools: false,
  supportsToolSearch: false,
};

interface Setup {
  catalog: Catalog;
  upcoming: Upcoming;
  faux: Stream;
}

/** The path tells the server who calls, so that headers and payload stay as Pi makes them. wire/origin.go reads it. */
function addressOf(url: string, provider: string, origin: object = {}): string {
  const caller = JSON.stringify({ pid: process.pid, provider, ...origin });
  return `${url}/from/${Buffer.from(caller).toString("base64url")}`;
}

function modelOf(declared: Declared, { wire }: Catalog, own: Model<Api> | undefined): Model<Api> {
  const { provider, id, context, prices } = declared;
  const { input, output } = prices ?? { input: 0, output: 0 };
  const cost = { input, output, cacheRead: input, cacheWrite: input };
  return {
    provider,
    id,
    name: id,
    reasoning: true,
    input: nameOf(declared) === "two" ? ["text"] : ["text", "image"],
    cost,
    contextWindow: 128_000,
    maxTokens: 16_384,
    ...own,
    ...(context && { contextWindow: context }),
    ...(prices && { cost }),
    api: wire ? (wire.ownProviders && own?.api) || wire.api : SCRIPTED,
    baseUrl: wire ? addressOf(wire.url, provider) : "http://localhost:0",
  };
}

/** `own` is what an extension has registered under this id. Its models keep their traits, and on the wire its code. */
export function standIn({ catalog, upcoming, faux }: Setup, id: string, own?: Provider): Provider {
  const { wire } = catalog;
  const ownModel = (wanted: string) => own?.getModels().find((model) => model.id === wanted);
  const getModels = () =>
    catalog.models
      .filter(({ provider }) => provider === id)
      .map((model) => modelOf(model, catalog, ownModel(model.id)));
  const send = (method: "stream" | "streamSimple"): Stream => {
    if (!wire) return faux;
    return (model, context, options) => {
      const isOwn = wire.ownProviders && id !== SCRIPTED && ownModel(model.id);
      const code = (isOwn ? own : getApiProvider(model.api)) as Record<typeof method, Stream>;
      const baseUrl = addressOf(wire.url, id, originOf(context.messages, upcoming, options));
      const compat = { ...model.compat, ...ALL_TOOLS_UP_FRONT };
      // The server keeps no conversation, so each request must bring all of it.
      return code[method]({ ...model, baseUrl, compat }, context, { ...options, disableContinuation: true });
    };
  };
  return {
    id,
    name: own?.name ?? id,
    auth: { apiKey: { name: "Scripted", resolve: async () => ({ auth: { apiKey: KEY } }) } },
    ...(wire?.ownProviders && own && { auth: own.auth, refreshModels: own.refreshModels?.bind(own) }),
    getModels,
    stream: send("stream") as Provider["stream"],
    streamSimple: send("streamSimple"),
  };
}
