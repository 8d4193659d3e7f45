import { ApiError, authorization, request } from "../../companion/api";
import { parseExactly } from "../../companion/exact-json";

const NORMAL_CLOSURE = 1000;
export const LOST = "The connection is lost. Is z1 chat still running?";

export async function api<T>(method: string, path: string, body?: unknown): Promise<T> {
  const reply = await request(`api/${path}`, { method, body: JSON.stringify(body) });
  return parseExactly(await reply.text());
}

/** Each event as JSON. A WebSocket takes none of the six connections that all tabs share. */
function eventsOf(stream: string, body: unknown, signal?: AbortSignal | null) {
  const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  const hangUp = () => {
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
  return new ReadableStream<string>({
    start(events) {
      const fail = (error: unknown) => {
        hangUp();
        events.error(error);
      };
      signal?.addEventListener("abort", () => fail(signal.reason));
      socket.onopen = () => {
        socket.send(authorization().Authorization ?? "");
        socket.send(JSON.stringify({ stream, body }));
      };
      socket.onmessage = ({ data }) => {
        if (!data.startsWith('{"refusal"')) return events.enqueue(data);
        const { code, cause, remedy } = JSON.parse(data).refusal;
        fail(new ApiError(400, code, cause, remedy));
      };
      socket.onclose = ({ code }) =>
        code === NORMAL_CLOSURE ? events.close() : fail(new Error(LOST));
    },
    cancel: hangUp,
  });
}

export async function listen<Event>(
  stream: "events" | "canvas",
  body: unknown,
  hear: (event: Event) => void,
  signal?: AbortSignal,
): Promise<void> {
  const listener = new WritableStream<string>({ write: (event) => hear(parseExactly(event)) });
  await eventsOf(stream, body, signal).pipeTo(listener);
}

/** The `fetch` of an AG-UI client, which reads server-sent events. */
export async function fetchRun(stream: string, { body, signal }: RequestInit): Promise<Response> {
  const framing = new TransformStream<string, string>({
    transform: (event, framed) => framed.enqueue(`data: ${event}\n\n`),
  });
  const events = eventsOf(stream, JSON.parse(String(body)), signal).pipeThrough(framing);
  return new Response(events.pipeThrough(new TextEncoderStream()));
}

export function explained(error: unknown): string {
  if (error instanceof ApiError) return sentence(error.message, error.remedy);
  return error instanceof Error ? error.message : String(error);
}

export function sentence(cause: string, remedy: string): string {
  return `${cause.charAt(0).toUpperCase()}${cause.slice(1).replace(/\.$/, "")}. ${remedy}`;
}
