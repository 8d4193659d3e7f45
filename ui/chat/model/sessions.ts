import { ApiError, pair } from "../../companion/api";
import { Observable } from "./observable";
import { api, explained, listen } from "./server";
import { Thread } from "./thread";
import type { ChatEvent, State } from "./types";

const RETRY_MS = 1000;

/** Every session, as the server's event stream tells it, and the active one's thread. */
export class Sessions extends Observable {
  all: State[] = [];
  folders: string[] = [];
  thread?: Thread;
  /** Why the page is cut off from the server. */
  outage?: string;
  /** Why the user's last action failed. */
  problem?: string;

  async follow(): Promise<void> {
    for (;;) {
      try {
        await pair();
        await listen((event) => this.hear(event));
      } catch (error) {
        if (error instanceof ApiError) return this.cutOff(explained(error));
      }
      this.cutOff("The connection is lost. Is z1 chat still running?");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** Shows a failure to the user, and then yields undefined. */
  attempt = async <T>(action: Promise<T>): Promise<T | undefined> => {
    try {
      return await action;
    } catch (error) {
      this.report(explained(error));
    }
  };

  report(problem?: string): void {
    this.problem = problem;
    this.changed();
  }

  create(folder: string): void {
    void this.attempt(api("POST", "sessions", { folder }));
  }

  activate(id: string): void {
    void this.attempt(api("POST", `sessions/${id}/activate`));
  }

  private cutOff(why: string): void {
    this.outage = why;
    this.changed();
  }

  private hear(event: ChatEvent): void {
    if (event.type === "sessions") {
      this.all = event.sessions;
      this.folders = event.folders;
      const active = this.all.find(({ id }) => id === event.active);
      if (this.outage || active?.id !== this.thread?.state.id) {
        this.thread?.leave();
        this.thread = active && new Thread(active, this.attempt);
        this.problem = undefined;
      }
      this.outage = undefined;
    } else if (event.type === "status") {
      this.all = this.all.map((state) => (state.id === event.session ? event.state : state));
      if (event.session === this.thread?.state.id) this.thread.hearState(event.state);
    } else if (event.session === this.thread?.state.id) {
      this.thread.hearMessage(event.message.id);
    }
    this.changed();
  }
}
