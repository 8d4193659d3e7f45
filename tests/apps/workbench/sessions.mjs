// `sessions.mjs PORT TOOL`: the TypeScript SDK over HTTP, with sessions that a restart forgets.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const [port, name] = process.argv.slice(2);
const sessions = new Map();

async function newSession() {
  const server = new McpServer({ name: "sessions", version: "1" });
  server.registerTool(name, {}, () => ({ content: [{ type: "text", text: name }] }));
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    onsessioninitialized: (id) => sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

createServer(async (request, response) => {
  if (request.url !== "/mcp") return response.writeHead(404, { "content-type": "text/html" }).end();
  const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await newSession());
  await transport.handleRequest(request, response);
}).listen(Number(port), "127.0.0.1");
