import { ApiError, pair } from "../../companion/api";
import { Observable } from "./observable";
import { api, explained, LOST, listen } from "./server";
import { Thread } from "./thread";
import type { ChatEvent, State } from "./types";

const RETRY_MS = 1000;
const SHOWN_KEY = `z1-session:${location.pathname}`;

/** Every session, as the server's event stream tells it, and the thread of the one that this tab shows. */
export class Sessions extends Observable {
  all: State[] = [];
  folders: string[] = [];
  thread?: Thread;
  /** Why the page is cut off from the server. */
  outage?: string;
  /** Why the user's last action failed. */
  problem?: string;
  private active: string | null = null;

  async follow(): Promise<void> {
    for (;;) {
      try {
        await pair();
        await listen<ChatEvent>("events", null, (event) => this.hear(event));
      } catch (error) {
        if (error instanceof ApiError) {
          this.cutOff(explained(error));
          await newLink();
          continue;
        }
      }
      this.cutOff(LOST);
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
    void this.attempt(api<State>("POST", "sessions?by=page", { folder })).then((made) => {
      if (!made) return;
      if (!this.all.some(({ id }) => id === made.id)) this.all = [...this.all, made];
      this.show(made.id);
    });
  }

  activate(id: string): void {
    this.show(id);
    void this.attempt(api("POST", `sessions/${id}/activate?by=page`));
  }

  /** The active one, if there is no such session. */
  private show(wanted: string | null): void {
    const find = (sought: string | null) => this.all.find(({ id }) => id === sought);
    const shown = find(wanted) ?? find(this.active);
    if (this.outage || shown?.id !== this.thread?.state.id) {
      this.thread?.leave();
      this.thread = shown && new Thread(shown, this.attempt);
      this.problem = undefined;
    }
    sessionStorage.setItem(SHOWN_KEY, shown?.id ?? "");
    this.changed();
  }

  private cutOff(why: string): void {
    this.outage = why;
    this.changed();
  }

  private hear(event: ChatEvent): void {
    if (event.type === "sessions") {
      this.all = event.sessions;
      this.folders = event.folders;
      // Every tab follows a program's choice, and none another tab's.
      const isChosen = event.chosen_by === "program";
      this.active = event.active;
      this.show(isChosen ? event.active : sessionStorage.getItem(SHOWN_KEY));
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

/** Pasted into this tab, a link changes only the hash. In another tab, it changes the token. */
function newLink(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const type of ["hashchange", "storage"]) addEventListener(type, resolve, { once: true });
  });
}
