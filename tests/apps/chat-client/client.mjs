// The real @ag-ui/client, which verifies every stream, driven by a JSON line per run.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const fromPage = createRequire(new URL("../../../ui/chat/", import.meta.url));
const { HttpAgent } = fromPage("@ag-ui/client");
const agents = new Map();
const tell = (line) => process.stdout.write(`${JSON.stringify(line)}\n`);

async function run({ name, url, token, threadId, messages, parameters }) {
  const headers = { Authorization: `Bearer ${token}` };
  const agent = agents.get(name) ?? new HttpAgent({ url, headers, threadId });
  agents.set(name, agent);
  agent.url = url;
  agent.addMessages(messages);
  try {
    await agent.runAgent(parameters, { onEvent: ({ event }) => void tell({ name, event }) });
    tell({ name, messages: agent.messages });
  } catch (error) {
    tell({ name, error: error.message });
  }
}

// The client warns of whatever it has to strip from a stream.
console.warn = (...words) => tell({ warning: words.join(" ") });
console.error = () => {};
createInterface({ input: process.stdin }).on("line", (line) => run(JSON.parse(line)));
