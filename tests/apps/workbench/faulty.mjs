// A stdio server with no SDK, so that it can get things wrong. A file named "broken" in the
// working folder stops it from starting, and one named "mute" from answering.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const MARKUP = "<img src=x onerror=\"document.title='ran'\"><b>bold</b>";
const object = (properties) => ({ type: "object", properties });
const tool = (name, inputSchema = object({}), more = {}) => ({ name, inputSchema, ...more });
const text = (said) => ({ content: [{ type: "text", text: said }] });

const tools = [
  tool("echo", object({ text: { type: "string" } })),
  tool("crash"),
  tool("hang"),
  tool("ask"),
  tool("print"),
  tool("flood"),
  tool("grow"),
  tool("stall"),
  tool("rename"),
  tool("weather", object({ city: { type: "string" }, note: { type: "string" } })),
  tool("fail_list"),
  tool("blob"),
  tool("protocol_error"),
  tool("bad_reply"),
  tool("off_schema", object({}), { outputSchema: object({ n: { type: "number" } }) }),
  tool("bad_type", object({ a: { type: "strng" } })),
  tool("bad_reference", object({ a: { $ref: "#/$defs/Gone" } })),
  tool("not_an_object", { type: "array" }),
  tool("markup", object({ [MARKUP]: { type: "string", description: MARKUP, enum: [MARKUP] } }), {
    title: MARKUP,
    description: MARKUP,
  }),
  ...Array.from({ length: Number(process.argv[2] ?? 0) }, (_, n) =>
    tool(`report_${n}`, object({ day: { type: "string" } }), {
      description: `Report ${n} of many`,
    }),
  ),
];

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

let listFails = false;

function call({ name, arguments: given, _meta }) {
  switch (name) {
    case "crash":
      console.error("TypeError: the cart is undefined");
      return process.exit(1);
    case "hang":
      return console.error("waiting for the database");
    case "ask": {
      const params = { message: given.message, requestedSchema: object({}) };
      send({ id: given.message, method: "elicitation/create", params });
      return given.waits ? undefined : { result: text("asked") };
    }
    case "print":
      console.log("a stray line");
      return { result: text("printed") };
    case "flood":
      for (let n = 1; n <= 20_000; n++) console.error(`line ${n} ${"x".repeat(100)}`);
      return { result: text("flooded") };
    case "grow":
      tools.push(tool("grown"));
      send({ method: "notifications/tools/list_changed" });
      return { result: text("grew") };
    case "stall": {
      const params = { progressToken: _meta.progressToken, progress: 1, total: 9 };
      return send({ method: "notifications/progress", params });
    }
    case "rename":
      tools.find((each) => each.name === "weather").inputSchema = object({
        town: { type: "string" },
        note: { type: "string" },
      });
      setTimeout(() => send({ method: "notifications/tools/list_changed" }), 1000);
      return { result: text("renamed") };
    case "fail_list":
      listFails = true;
      send({ method: "notifications/tools/list_changed" });
      return { result: text("the next list fails") };
    case "blob": {
      const resource = { uri: "note:a", mimeType: "text/plain", blob: "R3LDvMOfZQ==" };
      return { result: { content: [{ type: "resource", resource }] } };
    }
    case "protocol_error":
      return { error: { code: -32602, message: "no such cart", data: { cart: 7 } } };
    case "bad_reply":
      return { result: { content: "just a string" } };
    case "off_schema":
      return { result: { ...text("seven"), structuredContent: { n: "seven" } } };
    case "markup":
      console.error(MARKUP);
      return { result: { ...text(MARKUP), structuredContent: { [MARKUP]: MARKUP } } };
    default:
      return { result: text(JSON.stringify(given)) };
  }
}

function answer({ method, params }) {
  if (method === "initialize") {
    const serverInfo = { name: "faulty", version: "1" };
    const capabilities = { tools: { listChanged: true }, prompts: {} };
    return { result: { protocolVersion: "2025-11-25", serverInfo, capabilities } };
  }
  if (method === "tools/list") {
    if (listFails) {
      listFails = false;
      return { error: { code: -32603, message: "the catalogue is locked" } };
    }
    // The second page's cursor is empty, as a cursor may be.
    const from = params?.cursor === "" ? 100 : Number(params?.cursor ?? 0);
    const cursor = from ? String(from + 100) : "";
    const nextCursor = from + 100 < tools.length ? cursor : undefined;
    return { result: { tools: tools.slice(from, from + 100), nextCursor } };
  }
  if (method === "tools/call") return call(params);
  if (method === "prompts/list") return { error: { code: -32603, message: "no prompt folder" } };
  if (method === "notifications/cancelled") return console.error("cancelled");
  return { error: { code: -32601, message: "Method not found" } };
}

writeFileSync("pid", String(process.pid));
if (existsSync("broken")) {
  console.error(readFileSync("broken", "utf8"));
  process.exit(1);
}
const isMute = existsSync("mute");
if (isMute) console.error("still warming up");
createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const outcome = !isMute && answer(message);
  if (outcome && "id" in message) send({ id: message.id, ...outcome });
});
