import { useObserved } from "../model/observable";
import type { Thread } from "../model/thread";
import { McpServers } from "./mcp-servers";
import { Menu } from "./menu";

const MODES: Record<string, string> = {
  default: "Ask first",
  acceptEdits: "Accept edits",
  plan: "Plan only",
  dontAsk: "Deny unless allowed",
  auto: "Auto",
  bypassPermissions: "Bypass approvals",
};
const STATUSES = {
  idle: ["good", "Ready"],
  starting: ["busy", "Starting"],
  working: ["busy", "Working"],
  waiting: ["warn", "Needs you"],
  ended: ["", "Ended"],
};

export function Settings({ thread }: { thread: Thread }) {
  useObserved(thread);
  const { state, capabilities } = thread;
  const listed = capabilities?.models ?? [];
  const named = state.model ?? "default";
  const model = listed.findLast((each) => [each.value, each.resolvedModel].includes(named));
  const models = listed.map(({ value, displayName }): Choice => [value, displayName]);
  const modes = capabilities?.permission_modes ?? [state.permission_mode];
  const [tone, status] = STATUSES[state.status];
  return (
    <div class="actions">
      <span class={`dot ${tone}`} />
      <span class="muted" role="status">
        {status}
      </span>
      <span class="cost" title={`Claude Code's estimate. Messages sent: ${state.turns}`}>
        ${state.cost_usd.toFixed(state.cost_usd && state.cost_usd < 1 ? 3 : 2)}
      </span>
      <Picker
        label="Model"
        value={model?.value ?? named}
        choices={model ? models : [[named, named], ...models]}
        choose={(model) => thread.control("PATCH", "", { model })}
      />
      <Picker
        label="Permission mode"
        value={state.permission_mode}
        choices={modes.map((mode) => [mode, MODES[mode] ?? mode])}
        choose={(permission_mode) => thread.control("PATCH", "", { permission_mode })}
      />
      <Menu label="MCP">
        <McpServers thread={thread} />
      </Menu>
    </div>
  );
}

type Choice = [value: string, label: string];

interface PickerProps {
  label: string;
  value: string;
  choices: Choice[];
  choose(value: string): void;
}

/** Shows a choice only once the server has made it. */
function Picker({ label, value, choices, choose }: PickerProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => {
        choose(currentTarget.value);
        currentTarget.value = value;
      }}
    >
      {choices.map(([choice, name]) => (
        <option key={choice} value={choice}>
          {name}
        </option>
      ))}
    </select>
  );
}
