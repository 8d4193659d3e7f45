// The browser's own functions, saved before the app or its test doubles can replace them.

export type Natives = ReturnType<typeof saveNatives>;

export function saveNatives() {
  const isHidden = Object.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get;
  const setTimer = setTimeout.bind(window);
  const waiting: (() => void)[] = [];
  const channel = new MessageChannel();
  channel.port1.onmessage = () => waiting.shift()?.();

  return {
    fetch: fetch.bind(window),
    WebSocket,
    XMLHttpRequest,
    Function,
    stringify: JSON.stringify,
    parse: JSON.parse,
    now: performance.now.bind(performance),
    setTimeout: setTimer,
    clearTimeout: clearTimeout.bind(window),
    isHidden: () => Boolean(isHidden?.call(document)),
    hasFocus: document.hasFocus.bind(document),
    sleep: (ms: number) => new Promise<void>((resolve) => setTimer(resolve, ms)),
    /** Unlike a timer, this is not slowed in a hidden tab. */
    nextTask: () =>
      new Promise<void>((resolve) => {
        waiting.push(resolve);
        channel.port2.postMessage(null);
      }),
  };
}
