// A stdio server whose tools are those in the working folder's tools.json, as that is at the time.
// Each answers with its arguments. It has no SDK, which would tidy them.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const results = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    serverInfo: { name: "mirror", version: "1" },
    capabilities: { tools: {} },
  }),
  "tools/list": () => ({ tools: JSON.parse(readFileSync("tools.json", "utf8")) }),
  "tools/call": (call) => ({ content: [{ type: "text", text: JSON.stringify(call.arguments) }] }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = results[method]?.(params);
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});
