import { HttpAgent, type Message, type ResumeEntry, type ToolCall } from "@ag-ui/client";
import { Canvas } from "./canvas";
import { automaticResult, declarations, type Result } from "./frontend-tools";
import { Observable } from "./observable";
import { api, fetchRun } from "./server";
import {
  type Answer,
  type Approval,
  type Attempt,
  type Capabilities,
  isBusy,
  type State,
} from "./types";
import { keep, kept } from "./unsent";

/** One session's conversation. Its runs go one at a time; the server owns the truth. */
export class Thread extends Observable {
  messages: readonly Message[] = [];
  /** The frontend tool calls that Claude is waiting for. */
  pending: readonly string[] = [];
  capabilities?: Capabilities;
  isLoaded = false;
  readonly attempt: Attempt;
  readonly canvas: Canvas;
  private readonly answered = new Set<string>();
  private readonly announced = new Set<string>();
  private readonly leaving = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();
  private runs = 0;

  constructor(
    public state: State,
    attemptAloud: Attempt,
  ) {
    super();
    // Once it has ended, its failures would show above another session.
    const attempt: Attempt = (action) =>
      attemptAloud(
        action.catch((error) => {
          const { aborted, reason } = this.leaving.signal;
          if (!aborted || (error !== reason && error?.code !== "not_found")) throw error;
          return undefined;
        }),
      );
    this.attempt = attempt;
    this.canvas = new Canvas(state.id, attempt);
    void attempt(this.canvas.follow(this.leaving.signal));
    void this.enqueue("connect");
    void attempt(this.findCapabilities());
  }

  get draft(): string {
    return kept(this.state.id, "");
  }

  get approval(): Approval | undefined {
    return this.state.approvals.find(({ id }) => !this.answered.has(id));
  }

  control<T>(method: string, path: string, body?: unknown): Promise<T | undefined> {
    return this.attempt(api<T>(method, `sessions/${this.state.id}${path}`, body));
  }

  write(draft: string): void {
    keep(this.state.id, draft);
    this.changed();
  }

  async send(content: string): Promise<void> {
    const message: Message = { id: crypto.randomUUID(), role: "user", content };
    const sending = this.canvas
      .requireStored("your message was not sent")
      .then(() => this.enqueue("run", [message]));
    if (await this.attempt(sending)) return;
    this.write([content, this.draft].filter(Boolean).join("\n"));
  }

  async answer({ id }: Approval, payload: Answer): Promise<void> {
    this.answered.add(id);
    this.changed();
    if (await this.enqueue("run", [], [{ interruptId: id, status: "resolved", payload }])) return;
    this.answered.delete(id);
    this.changed();
  }

  async reply(call: string, result: Result): Promise<void> {
    this.pending = this.pending.filter((id) => id !== call);
    this.changed();
    if (await this.enqueue("run", [toolMessage(call, result)])) return;
    this.pending = [...this.pending, call];
    this.changed();
  }

  hearState(state: State): void {
    this.state = state;
    this.changed();
    if (isBusy(state) && !this.runs) void this.enqueue("connect");
  }

  hearMessage(id: string): void {
    this.announced.add(id);
    this.catchUp();
  }

  leave(): void {
    this.leaving.abort();
  }

  /** Another tab, a program or a background task may have added to the conversation. */
  private catchUp(): void {
    if (this.runs) return;
    for (const { id } of this.messages) this.announced.delete(id);
    if (this.announced.size) void this.enqueue("connect");
    this.announced.clear();
  }

  private async findCapabilities(): Promise<void> {
    this.capabilities = await api("GET", `sessions/${this.state.id}/capabilities`);
    this.changed();
  }

  /** Resolves to whether the server took the request. */
  private enqueue(method: "run" | "connect", added: Message[] = [], resume?: ResumeEntry[]) {
    this.runs++;
    const done = this.queue.then(async () => {
      await this.canvas.store(); // Claude hears of a widget only once a reload would keep it.
      const wasTaken = await this.run(method, added, resume);
      // Another tab's latest edit may still be on its way here.
      if (wasTaken && this.pending.length) await this.attempt(this.canvas.refresh());
      this.runs--;
      if (wasTaken && !this.leaving.signal.aborted) {
        this.serveFrontendTools();
        this.catchUp();
      }
      return wasTaken;
    });
    this.queue = done;
    return done;
  }

  private async run(method: string, added: Message[], resume?: ResumeEntry[]): Promise<boolean> {
    this.messages = [...this.messages, ...added];
    this.changed();
    const agent = new HttpAgent({
      url: method,
      fetch: fetchRun,
      threadId: this.state.id,
      initialMessages: method === "connect" ? [] : [...this.messages],
    });
    const abort = () => agent.abortRun();
    let wasTaken = false;
    agent.subscribe({
      onRunStartedEvent: () => {
        wasTaken = true;
        this.pending = [];
        // Only now: leaving earlier could lose what the request carries.
        if (this.leaving.signal.aborted) abort();
        this.leaving.signal.addEventListener("abort", abort);
      },
      onMessagesChanged: () => {
        this.messages = agent.messages;
        this.isLoaded = true;
        this.changed();
      },
      onRunFinishedEvent: ({ event: { outcome } }) => {
        this.pending = (outcome?.type === "success" && outcome.pendingToolCallIds) || [];
      },
    });
    await this.attempt(agent.runAgent({ tools: declarations, resume }));
    this.leaving.signal.removeEventListener("abort", abort);
    if (!wasTaken) this.messages = this.messages.filter((message) => !added.includes(message));
    this.changed();
    return wasTaken;
  }

  private serveFrontendTools(): void {
    const results = callsIn(this.messages)
      .filter(({ id }) => this.pending.includes(id))
      .flatMap((call) => {
        const result = automaticResult(call, this.canvas);
        return result ? [toolMessage(call.id, result)] : [];
      });
    if (results.length) void this.enqueue("run", results);
  }
}

function callsIn(messages: readonly Message[]): ToolCall[] {
  return messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);
}

function toolMessage(toolCallId: string, result: Result): Message {
  return { id: crypto.randomUUID(), role: "tool", toolCallId, ...result };
}
