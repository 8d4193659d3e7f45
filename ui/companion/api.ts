// Pairs the page with its server once, and signs each later request.

const TOKEN_KEY = `z1-token:${location.pathname}`;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    cause: string,
    readonly remedy: string,
  ) {
    super(cause);
  }
}

async function checked(reply: Response): Promise<Response> {
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  const cause = error?.cause ?? `the server answered ${reply.status}`;
  throw new ApiError(reply.status, error?.code ?? "internal", cause, error?.remedy ?? "");
}

/** Trades the start-up link's code for the token. A link opened again keeps the earlier token. */
export async function pair(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  const reply = await fetch("pair", { method: "POST", body: code });
  if (!reply.ok && localStorage.getItem(TOKEN_KEY)) return;
  localStorage.setItem(TOKEN_KEY, (await (await checked(reply)).json()).token);
}

export function authorization(): Record<string, string> {
  return { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` };
}

/** `path` is relative, so that the page works wherever its application is mounted. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  return checked(await fetch(path, { ...init, headers: { ...authorization(), ...init.headers } }));
}
