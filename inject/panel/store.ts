// What the panel knows, and its conversation with the hub.
import type { Agent, Requests } from "../api";
import { asPageFailure } from "../failure";
import type {
  AuditEntry,
  AwaitNews,
  ConsoleEntry,
  Layout,
  News,
  RequestRow,
  RuleRecord,
  Summary,
  SweepNews,
} from "../protocol.gen";
import { Rows } from "./rows";

export type Topic = AwaitNews["topic"];
/** Moments are on the page's clock, so that times can run on between two messages. */
export type Request = RequestRow["request"] &
  Pick<RequestRow, "operations"> & { waitedMs: number | null; startedAt: number };
export type Rule = RuleRecord & { endsAt: number | null };

const SAVE_DELAY_MS = 250;
const NOTICE_MS = 8000;
const ASKS_SHARE_OF_LIMIT = 0.2;

export class Store {
  summary: Summary | null = null;
  rules: Rule[] = [];
  requests = new Rows<Request>();
  console = new Rows<ConsoleEntry>();
  activity = new Rows<AuditEntry>();
  sweep: SweepNews | null = null;
  notice: { text: string; isError: boolean } | null = null;
  picking = false;
  /** A new object for each pick, also of the same element. */
  pick: { selector: string } | null = null;
  /** The focus follows the user's opening and closing, and is never taken from the app on load. */
  wasToggled = false;
  #unsaved = new Set<string>();
  #turn = 0;
  #saveTimer = 0;
  #noticeTimer = 0;

  constructor(
    readonly agent: Agent,
    public layout: Layout,
    private readonly topicOf: (tab: string) => Topic,
    private readonly draw: (store: Store) => void,
  ) {
    agent.events.addEventListener("disconnect", () => this.changed());
    agent.events.addEventListener("connect", () => this.#startAfresh());
    agent.events.addEventListener("command", (event) => {
      // The picker covers the page, which an agent is about to use.
      if (this.picking && (event as CustomEvent).detail.part === "dom") this.setPicking(false);
    });
    document.addEventListener("visibilitychange", () => this.follow());
    addEventListener("resize", () => this.changed());
  }

  get connected(): boolean {
    return this.agent.tab !== null;
  }

  get wanted(): boolean {
    return this.agent.settings.panel && Boolean(this.summary?.wanted);
  }

  changed(): void {
    this.draw(this);
  }

  /** Asks for news again and again, one message at a time. A later call takes over. */
  async follow(): Promise<void> {
    const { agent } = this;
    const turn = ++this.#turn;
    const inView = this.layout.open && !agent.natives.isHidden();
    const topic = inView ? this.topicOf(this.layout.tab) : "summary";
    while (turn === this.#turn && this.connected) {
      const news = await agent.ask("panel_news", { topic }).catch(() => null);
      if (!news) return;
      this.#take(topic, news);
      if (!this.wanted) return;
      await agent.natives.sleep(1000 / (agent.settings.rate_limit * ASKS_SHARE_OF_LIMIT));
    }
  }

  /** Shows a failure to the user, and gives null for it. */
  async ask<Name extends keyof Requests>(
    name: Name,
    given: Requests[Name]["arguments"],
  ): Promise<Requests[Name]["answer"] | null> {
    try {
      if (!this.connected) throw new Error("Z1 is not running");
      return await this.agent.ask(name, given);
    } catch (error) {
      this.complain(error);
      return null;
    }
  }

  arrange(change: Partial<Layout>): void {
    const { natives } = this.agent;
    const save = () => {
      if (!this.connected) return;
      this.ask("panel_save_layout", { layout: this.layout, changed: [...this.#unsaved] });
      this.#unsaved.clear();
    };
    for (const name of Object.keys(change)) this.#unsaved.add(name);
    this.layout = { ...this.layout, ...change };
    natives.clearTimeout(this.#saveTimer);
    if ("open" in change || "tab" in change) {
      this.follow();
      save();
    } else {
      this.#saveTimer = natives.setTimeout(save, SAVE_DELAY_MS);
    }
    this.changed();
  }

  toggle(): void {
    this.wasToggled = true;
    this.picking = false;
    this.arrange({ open: !this.layout.open });
  }

  setPicking(picking: boolean): void {
    this.picking = picking;
    this.changed();
  }

  tell(text: string): void {
    this.#show({ text, isError: false });
  }

  complain(error: unknown): void {
    this.#show({ text: asPageFailure(error).cause, isError: true });
  }

  #show(notice: Store["notice"]): void {
    const { natives } = this.agent;
    this.notice = notice;
    natives.clearTimeout(this.#noticeTimer);
    if (notice) this.#noticeTimer = natives.setTimeout(() => this.#show(null), NOTICE_MS);
    this.changed();
  }

  #take(topic: Topic, news: News): void {
    const now = this.agent.natives.now();
    this.summary = news.summary ?? this.summary;
    this.sweep = news.sweep ?? this.sweep;
    if (news.rules) {
      this.rules = news.rules.map((rule) => ({
        ...rule,
        endsAt: rule.ttl_left_ms === null ? null : now + rule.ttl_left_ms,
      }));
    }
    if (topic === "requests") {
      const requests = news.requests.map(({ request, operations, waited_ms }) => ({
        ...request,
        operations,
        waitedMs: waited_ms,
        startedAt: now - request.age_ms,
      }));
      this.requests.update(requests, news.kept);
    }
    if (topic === "console") this.console.update(news.console, news.kept);
    if (topic === "activity") this.activity.update(news.activity, news.kept);
    this.changed();
  }

  /** A restarted proxy numbers everything afresh. */
  #startAfresh(): void {
    this.rules = [];
    this.sweep = null;
    this.requests = new Rows();
    this.console = new Rows();
    this.activity = new Rows();
    this.changed();
  }
}
