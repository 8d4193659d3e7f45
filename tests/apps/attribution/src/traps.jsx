// Here a careless guess names the wrong component. `may send` allows null, and nothing else.
import { useEffect } from "react";
import { api } from "./api.js";
import { afterATimer, afterThisTick, onceSignedIn, oneAtATime } from "./queues.js";
import { Button } from "./react-cases.jsx";

function Early() {
  useEffect(() => {
    oneAtATime("/api/queue-a"); // may send queue-a from Early
    afterThisTick("/api/tick-a"); // may send tick-a from Early
    afterATimer("/api/batch-a"); // may send batch-a from Early
    onceSignedIn("/api/signed-a"); // may send signed-a from Early
  }, []);
  return null;
}

function Late() {
  useEffect(() => {
    oneAtATime("/api/queue-b"); // may send queue-b from Late
    afterThisTick("/api/tick-b"); // may send tick-b from Late
    afterATimer("/api/batch-b"); // may send batch-b from Late
    onceSignedIn("/api/signed-b"); // may send signed-b from Late
  }, []);
  return null;
}

function AwaitsLater() {
  async function send() {
    const reply = onceSignedIn("/api/awaited-later"); // may send awaited-later from AwaitsLater
    await reply;
  }
  return <Button onClick={send}>later</Button>;
}

function Child({ onReady }) {
  useEffect(onReady, [onReady]);
  return null;
}

export function Traps() {
  function ready() {
    api("/api/parents-callback"); // sends parents-callback from Traps
  }
  return (
    <>
      <Early />
      <Late />
      <AwaitsLater />
      <Child onReady={ready} />
    </>
  );
}
