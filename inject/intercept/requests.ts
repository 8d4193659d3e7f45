// A `Request` as a call to ask about.
import { type Answer, ask, type Call, failureOf, headOf, type Instead } from "./ask";

type Fetch = (input: RequestInfo, init?: RequestInit) => Promise<Response>;

/** Chromium keeps sockets back for seconds if many are opening at once. */
let lastOpening: Promise<unknown> = Promise.resolve();

function inTurn(open: () => WebSocket): Promise<WebSocket> {
  const made = lastOpening.then(open);
  lastOpening = made.then(
    (socket) =>
      new Promise((resolve) => {
        for (const type of ["open", "close"]) socket.addEventListener(type, resolve);
      }),
    () => {},
  );
  return made;
}

export async function askAbout(
  request: Request,
  open: () => WebSocket,
  send: Fetch,
  key?: string,
): Promise<{ answer: Answer; body: Call["body"] }> {
  const bytes = new Uint8Array(await request.clone().arrayBuffer());
  const body = bytes.length ? bytes : null;
  const headers: [string, string][] = [];
  request.headers.forEach((value, name) => void headers.push([name, value]));
  const answer = await ask(await inTurn(open), {
    head: { method: request.method, url: request.url, headers, key: key ?? null },
    body,
    signal: request.signal,
    async fetch(signal, instead) {
      const reply = await send(instead ? withOnly(request, instead) : request.clone(), { signal });
      return { head: headOf(reply), body: reply.body };
    },
  });
  return { answer, body };
}

export async function telling(answer: Answer, sending: Promise<Response>): Promise<Response> {
  if (answer.step !== "pass") return sending;
  sending.then(headOf, failureOf).then(answer.tell);
  return await sending;
}

function withOnly(request: Request, { target, body }: Instead): Request {
  const { url, method, credentials } = request;
  const headers = new Headers(request.headers);
  headers.delete("trpc-accept");
  headers.set("accept", "*/*");
  return new Request(new URL(url).origin + target, { method, credentials, headers, body });
}
