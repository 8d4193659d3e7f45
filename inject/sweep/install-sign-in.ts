// Has a user's sign-in noted, so that it can be saved for sweeps that have no tab.
import type { Agent } from "../api";

export function installSignIn(agent: Agent): void {
  function note(event: Event): void {
    const field = event.composedPath()[0];
    if (!(field instanceof HTMLInputElement) || agent.lane || agent.isFrame) return;
    const password =
      field.type === "password" ? field : field.form?.querySelector("[type=password]");
    if (!password) return;
    agent.load("sign-in").then(
      (part) => part.note(password as HTMLInputElement),
      () => {},
    );
  }
  for (const type of ["focusin", "input"]) addEventListener(type, note, true);
}
