// Every model call, and every choice of a model, goes through Pi's ModelRuntime. Pi has no switch for
// a few models alone, so its methods are narrowed. If one is missing, Pi does not start.
import type { Provider } from "@earendil-works/pi-ai";
import { ModelRuntime, SettingsManager } from "@earendil-works/pi-coding-agent";
import { type Catalog, KEY, SCRIPTED } from "./catalog.ts";

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Choice = string | { provider: string };

/** The API of a virtual model, which only routes to others. */
const VIRTUAL = "pi-virtual";

function narrower<Self>(owner: { name: string; prototype: Self }) {
  const methods = owner.prototype as Record<string | symbol, Method | undefined>;
  return <Args extends unknown[], Result>(
    name: string,
    body: (original: (...other: unknown[]) => Result, self: Self, ...args: Args) => Result,
  ) => {
    // A reload runs this again, and must wrap Pi's method, not the earlier wrapper.
    const kept = Symbol.for(`${SCRIPTED}.${name}`);
    const original = methods[kept] ?? methods[name];
    if (!original) throw new Error(`This Pi has no ${owner.name}.${name}, so other providers cannot be shut out.`);
    methods[kept] = original;
    methods[name] = function (...args) {
      const call = (...other: unknown[]) => original.apply(this, other.length > 0 ? other : args) as Result;
      return body(call, this as Self, ...(args as Args));
    };
  };
}

const providerOf = (choice: Choice) => (typeof choice === "string" ? choice : choice.provider);

export function shutOutOthers(catalog: Catalog, provide: (id: string, own?: Provider) => Provider): void {
  const narrow = narrower<ModelRuntime>(ModelRuntime);
  const ours = new Set(catalog.models.map(({ provider }) => provider));
  const isRegistered = (runtime: ModelRuntime, id: string) => runtime.getRegisteredProviderIds().includes(id);
  // Pi's own answers come from a refresh that may still be running when it picks its first model.
  const available = (runtime: ModelRuntime) => {
    const virtual = runtime.getModels().filter(({ api, provider }) => api === VIRTUAL && !ours.has(provider));
    return [...[...ours].flatMap((id) => runtime.getModels(id)), ...virtual];
  };
  const usable = (runtime: ModelRuntime, id: string) =>
    ours.has(id) || runtime.getModels(id).some(({ api }) => api === VIRTUAL);

  narrow<[], Set<string>>("providerIds", (original) => new Set([...original(), ...ours]));
  narrow<[string], Provider | undefined>("composeProvider", (original, runtime, id) =>
    ours.has(id) ? provide(id, isRegistered(runtime, id) ? original() : undefined) : original(),
  );
  narrow<[], unknown>("getAvailableSnapshot", (_, runtime) => available(runtime));
  narrow<[string?], unknown>("getAvailable", async (_, runtime, id) =>
    available(runtime).filter(({ provider }) => provider === (id ?? provider)),
  );
  narrow<[Choice], boolean>("hasConfiguredAuth", (_, runtime, choice) => usable(runtime, providerOf(choice)));
  narrow<[Choice], unknown>("checkAuth", async (_, runtime, choice) =>
    usable(runtime, providerOf(choice)) ? { type: "api_key", source: SCRIPTED } : undefined,
  );
  narrow<[Choice, object?], Promise<unknown>>("getAuth", async (original, runtime, choice, overrides) => {
    const id = providerOf(choice);
    if (catalog.wire?.ownProviders && ours.has(id) && isRegistered(runtime, id)) {
      return (await original()) ?? original(choice, { ...overrides, apiKey: KEY });
    }
    return usable(runtime, id) ? { auth: { apiKey: KEY }, source: SCRIPTED } : undefined;
  });
  narrow<[Choice], Promise<object>>("prepareRequest", async (original, _, choice) => {
    if (!ours.has(providerOf(choice))) throw new Error("Only the scripted model may answer here.");
    return original();
  });

  if (ours.size === 1) return;
  // With no default of the user's, Pi would prefer the usual model of a provider that it knows.
  const narrowSettings = narrower<SettingsManager>(SettingsManager);
  narrowSettings<[], unknown>("getDefaultProvider", (original) => original() ?? SCRIPTED);
  narrowSettings<[], unknown>("getDefaultModel", (original) => original() ?? "one");
}
