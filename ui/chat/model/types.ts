// The parts of z1py/chat/state.py that the page reads.

export type Json = Record<string, unknown>;

/** Gives the props to change, or undefined if what the user edited is no longer among them. */
export type Edit<Props = Json> = (props: Props) => Partial<Props> | undefined;

export interface Approval {
  id: string;
  tool: string;
  input: Json;
  tool_call_id: string | null;
  why: string | null;
  expires_at: string;
  overwrites: { size: number; text: string | null } | null;
}

export interface Answer {
  approved: boolean;
  input?: Json;
  reason?: string;
}

export interface McpServer {
  name: string;
  status: string;
  error: string | null;
}

export interface State {
  id: string;
  folder: string;
  title: string | null;
  status: "idle" | "starting" | "working" | "waiting" | "ended";
  model: string | null;
  permission_mode: string;
  cost_usd: number;
  turns: number;
  last_turn: { stopped: boolean };
  approvals: Approval[];
  tool_call_deadlines: Record<string, string>;
  error: { cause: string; remedy: string } | null;
}

export interface Capabilities {
  models: { value: string; displayName: string; resolvedModel?: string }[];
  commands: { name: string; description: string }[];
  permission_modes: string[];
}

export type ChatEvent =
  | {
      type: "sessions";
      sessions: State[];
      active: string | null;
      folders: string[];
      chosen_by: string | null;
    }
  | { type: "status"; session: string; state: State }
  | { type: "message"; session: string; message: { id: string } };

export function isBusy({ status }: State): boolean {
  return status === "starting" || status === "working";
}

export function isSame(one: unknown, other: unknown): boolean {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

export type Attempt = <T>(action: Promise<T>) => Promise<T | undefined>;
