// What z1py/workbench sends. MCP's own objects keep their names from the wire.

export type Json = Record<string, unknown>;

export interface Problem {
  cause: string;
  remedy?: string;
  stderr?: string[];
  data?: unknown;
  /** What the server wants opened before it does the call. */
  pages?: { message: string; url: string }[];
  /** One with which the call could work. */
  revision?: string | null;
}

export interface Listed {
  name: string;
  title?: string;
  description?: string;
  _meta?: Json;
}

export interface Tool extends Listed {
  inputSchema: Json;
  annotations?: Json;
}

export interface Prompt extends Listed {
  arguments?: { name: string; description?: string; required?: boolean }[];
}

export interface Listing<Item> {
  items: Item[];
  problem: Problem | null;
}

export interface Connection {
  target: string;
  transport: "http" | "stdio";
  status: "connecting" | "connected" | "down" | "signed_out";
  server: { name?: string; version?: string; protocol: string; instructions: string | null } | null;
  connections: number;
  problem: Problem | null;
  crash: Problem | null;
}

export type Question = { id: string } & (
  | { kind: "form"; params: { message: string; requestedSchema: Json } }
  | { kind: "url"; params: { message: string; url: string } }
  | { kind: "sampling"; params: Json }
);

export interface ClientSettings {
  logLevel: string;
  roots: string[];
  /** The newest revision of MCP to offer the server. */
  revision: string;
  revisions: string[];
}

export interface Board {
  connection?: Connection;
  auth?: { signedIn: boolean; problem: Problem | null; warning: Problem | null };
  questions?: Question[];
  client?: ClientSettings;
  tools?: Listing<Tool>;
  resources?: Listing<Listed & { uri: string }>;
  resource_templates?: Listing<Listed & { uriTemplate: string; variables?: string[] }>;
  prompts?: Listing<Prompt>;
  output?: { id: number; at: number; source: string; text: string }[];
}

export interface Contents {
  uri: string;
  mimeType?: string;
  text?: string;
  blob?: string;
}

export type Block =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: Contents }
  | ({ type: "resource_link"; uri: string } & Listed);

export interface Result {
  content?: Block[];
  structuredContent?: unknown;
  isError?: boolean;
  contents?: Contents[];
  messages?: { role: string; content: Block }[];
  _meta?: Json;
}

export interface Progress {
  progress: number;
  total: number | null;
  message: string | null;
}

export interface Reply {
  result: Result;
  warning?: string | null;
  ms: number;
}

export type Kind = "tool" | "resource" | "template" | "prompt";
export type Runtime = "mcp" | "openai";

export interface OpenedView {
  url: string;
  revision: string;
  runtime: Runtime;
  sandbox: string;
  /** "null" where the view has none of its own. */
  origin: string;
  meta: Json;
  policy: string[];
  warnings: string[];
}

export type Command =
  | { do: Kind; name: string; arguments?: Json; meta?: Json }
  | { do: "open_view"; uri: string; runtime: Runtime; globals: Json; has_own_origin: boolean }
  | { do: "answer"; question: string; action: "accept" | "decline" | "cancel"; content?: Json }
  | { do: "set_log_level"; level: string }
  | { do: "set_revision"; revision: string }
  | { do: "set_roots"; roots: string[] }
  | { do: "refresh" | "restart" | "sign_in" | "sign_out" };

/** As any other JavaScript would read it: with no `undefined`, and long integers rounded. */
export function plain<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value) ?? "null");
}

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** For what a server or a view may have got wrong: anything but an object counts as empty. */
export function objectOf(value: unknown): Json {
  return isObject(value) ? value : {};
}
