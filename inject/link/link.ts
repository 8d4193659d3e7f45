// The page's socket to the hub. It reconnects for as long as the page is open.
import type { Commands } from "../api";
import { asPageFailure, failure } from "../failure";
import type { Natives } from "../natives";
import type { AgentSettings, Answer, FromPage, PageFailure } from "../protocol.gen";
import { type Credential, OWN_ROUTES, randomKey } from "./identity";
import { Outbox } from "./outbox";

const RETRY_MS = 1000;
const REFUSED_RETRY_MS = 10_000;
const POLICY_VIOLATION = 1008;
const MAX_ANSWER_LENGTH = 12_000_000; // The hub takes 16 MB a message.

export interface Command {
  type: "command";
  id: number;
  part: keyof Commands;
  name: string;
  arguments: unknown;
}
interface Welcome {
  type: "welcome";
  tab: string;
  settings: AgentSettings;
}
interface HubResponse {
  type: "response";
  id: number;
  value?: unknown;
  failure?: PageFailure;
}

export interface LinkOwner {
  natives: Natives;
  credential: Credential;
  tabKey: string;
  isFrame: boolean;
  rateLimit(): number;
  connected(welcome: Welcome): void;
  disconnected(): void;
  run(command: Command): Promise<unknown>;
}

export class Link {
  readonly outbox: Outbox;
  #socket: WebSocket | undefined;
  #welcomed = false;
  #attempt = 0;
  #asked = 0;
  #responses = new Map<number, (response: HubResponse) => void>();
  #unsent: FromPage["message"][] = [];

  constructor(private readonly owner: LinkOwner) {
    this.outbox = new Outbox(owner.natives, owner.rateLimit, () => this.flush());
  }

  /** Asks for the credential first: Firefox slows every WebSocket down after a few have failed. */
  async open(): Promise<void> {
    const attempt = ++this.#attempt;
    const credential = await this.owner.credential.renew().catch(() => null);
    if (attempt !== this.#attempt) return;
    if (credential === null) return this.#retry(RETRY_MS);
    const socket = new this.owner.natives.WebSocket(`ws${OWN_ROUTES.slice(4)}/ws`);
    this.#socket = socket;
    socket.onopen = () =>
      this.#send({
        type: "hello",
        credential,
        tab_key: this.owner.tabKey,
        document: randomKey(),
        frame: this.owner.isFrame,
        place: this.outbox.place(),
      });
    socket.onmessage = (event) => this.#receive(socket, this.owner.natives.parse(event.data));
    socket.onclose = (event) => {
      this.#lose();
      this.#retry(event.code === POLICY_VIOLATION ? REFUSED_RETRY_MS : RETRY_MS / 4);
    };
  }

  /** An open socket would keep the page out of the back/forward cache. */
  close(): void {
    this.#attempt++;
    this.flush();
    if (!this.#socket) return;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#lose();
  }

  flush(): void {
    const events = this.#welcomed ? this.outbox.take() : [];
    if (events.length) this.#send({ type: "report", events });
  }

  ask(name: string, given: unknown): Promise<unknown> {
    const message = { type: "ask", id: ++this.#asked, name, arguments: given } as const;
    if (this.#welcomed) this.#send(message);
    else this.#unsent.push(message);
    return new Promise((resolve, reject) => {
      this.#responses.set(message.id, ({ value, failure: failed }) =>
        failed ? reject(failure(failed.code, failed.cause)) : resolve(value),
      );
    });
  }

  #receive(socket: WebSocket, message: Welcome | Command | HubResponse): void {
    if (message.type === "command") {
      this.#answer(socket, message);
    } else if (message.type === "response") {
      this.#responses.get(message.id)?.(message);
      this.#responses.delete(message.id);
    } else {
      this.#welcomed = true;
      for (const ask of this.#unsent.splice(0)) this.#send(ask);
      this.flush();
      this.owner.connected(message);
    }
  }

  async #answer(socket: WebSocket, command: Command): Promise<void> {
    const outcome: Pick<Answer, "value" | "failure"> = {};
    try {
      const value = await this.owner.run(command);
      const size = this.owner.natives.stringify(value)?.length ?? 0;
      if (size > MAX_ANSWER_LENGTH) throw failure("limit", `the answer has ${size} characters`);
      outcome.value = value;
    } catch (error) {
      outcome.failure = asPageFailure(error);
    }
    // A later connection numbers its commands afresh.
    if (socket !== this.#socket) return;
    this.#send({ type: "answer", id: command.id, events: this.outbox.take(), ...outcome });
  }

  #send(message: FromPage["message"]): void {
    if (this.#socket?.readyState === 1) this.#socket.send(this.owner.natives.stringify(message));
  }

  #lose(): void {
    this.#socket = undefined;
    this.#welcomed = false;
    this.#unsent = [];
    const lost = { code: "proxy_down", cause: "Z1 is not running" } as const;
    for (const [id, respond] of this.#responses) respond({ type: "response", id, failure: lost });
    this.#responses.clear();
    this.owner.disconnected();
  }

  #retry(ms: number): void {
    const attempt = this.#attempt;
    this.owner.natives.setTimeout(() => attempt === this.#attempt && this.open(), ms);
  }
}
