// The host of one loaded view: what both runtimes share.
import { type Json, type OpenedView, objectOf, type Reply, type Result } from "../protocol";
import type { Run } from "../runs";
import { ask, board } from "../socket";
import { Store } from "../store";
import { DISPLAY_MODES, type DisplayMode, environment } from "./environment";
import { type ConsoleLine, Journal, type Message } from "./journal";

const FIRST_HEIGHT = 240;
export const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;

export class Refusal extends Error {
  constructor(
    message: string,
    readonly code = INVALID_PARAMS,
  ) {
    super(message);
  }
}

export type Handlers = Record<string, (args: Json) => unknown>;
export type Answer = { reply: unknown } | { error: { code: number; message: string } };

/** A message can hold cycles, Maps and more; a real host would see only its JSON. */
function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value) ?? "null");
  } catch {
    return undefined;
  }
}

/** The entries of `now` that differ from `before`. */
export function changes(before: Json, now: Json): Json {
  const differs = ([key, value]: [string, unknown]) =>
    before[key] !== value && JSON.stringify(before[key]) !== JSON.stringify(value);
  return Object.fromEntries(Object.entries(now).filter(differs));
}

export class ViewHost {
  readonly messages = new Journal<Message>();
  readonly console = new Journal<ConsoleLine>();
  readonly frame = new Store({ wantedHeight: FIRST_HEIGHT, isClosed: false });
  readonly size = new Store({ width: 0, height: 0 });
  /** Those that the view supports. */
  readonly modes = new Store<readonly DisplayMode[]>(DISPLAY_MODES);
  /** The display mode belongs to the view on the screen; a hidden one may not change it. */
  isShown = false;
  private readonly calls = new AbortController();

  constructor(
    readonly run: Run,
    readonly view: OpenedView,
  ) {
    for (const text of view.warnings) this.console.add({ name: "warn", text });
    this.declareModes(undefined);
  }

  /** What its resource declares comes before what the view says as it starts. */
  declareModes(inHandshake: unknown): void {
    const declared = objectOf(this.view.meta.ui).availableDisplayModes ?? inHandshake;
    const known = DISPLAY_MODES.filter(
      (mode) => Array.isArray(declared) && declared.includes(mode),
    );
    this.modes.set(known.length > 0 ? known : DISPLAY_MODES);
  }

  async answer(handlers: Handlers, name: string, given: unknown): Promise<Answer> {
    const args = asJson(given ?? {});
    const began = performance.now();
    const amend = this.messages.add({ from: "view", name, args, isPending: true });
    const finish = (outcome: { reply?: unknown; error?: string }) =>
      amend({ isPending: false, outcome: { ...outcome, ms: performance.now() - began } });
    try {
      const handler = Object.hasOwn(handlers, name) ? handlers[name] : undefined;
      if (!handler) throw new Refusal(`The workbench does not offer ${name}`, METHOD_NOT_FOUND);
      if (args === undefined) throw new Refusal("The arguments are not JSON");
      const reply = await handler(objectOf(args));
      finish({ reply });
      return { reply };
    } catch (error) {
      const { message, code = -32603 } = error as Refusal;
      finish({ error: message });
      return { error: { code, message } };
    }
  }

  async callTool(name: unknown, args: unknown): Promise<Result> {
    if (typeof name !== "string") throw new Refusal("The tool's name must be a string");
    const meta = board.value.tools?.items.find((tool) => tool.name === name)?._meta ?? {};
    const { visibility } = objectOf(meta.ui);
    if (Array.isArray(visibility) && !visibility.includes("app")) {
      throw new Refusal(`A view may not call ${name}: its ui.visibility lacks "app"`);
    }
    if (this.view.runtime === "openai" && meta["openai/widgetAccessible"] === false) {
      throw new Refusal(`A view may not call ${name}: its openai/widgetAccessible is false`);
    }
    return this.askServer("tool", name, (args ?? {}) as Json);
  }

  async askServer(kind: "tool" | "resource", name: string, args: Json = {}): Promise<Result> {
    const { signal } = this.calls;
    const { locale } = environment.value;
    const meta = this.view.runtime === "openai" ? { "openai/locale": locale } : {};
    const reply = await ask<Reply>({ do: kind, name, arguments: args, meta }, { signal });
    if (reply.warning) this.console.add({ name: "warn", text: reply.warning });
    return reply.result;
  }

  /** Returns the mode that the view is in afterwards. */
  requestDisplayMode(mode: unknown): { mode: DisplayMode } {
    const known = this.modes.value.find((candidate) => candidate === mode);
    if (known && this.isShown) environment.patch({ displayMode: known });
    return { mode: environment.value.displayMode };
  }

  resize(height: unknown): void {
    if (typeof height === "number" && height >= 0) this.frame.patch({ wantedHeight: height });
  }

  close(): void {
    if (this.isShown) environment.patch({ displayMode: "inline" });
    this.frame.patch({ isClosed: true });
  }

  /** Calls `update` whenever anything that a view is told about changes, until told to stop. */
  follow(update: () => void): () => void {
    const stores = [environment, this.size, this.run.state, this.run.saved];
    const stops = stores.map((store) => store.subscribe(update));
    return () => {
      for (const stop of stops) stop();
    };
  }

  cancelCalls(): void {
    this.calls.abort();
  }
}
