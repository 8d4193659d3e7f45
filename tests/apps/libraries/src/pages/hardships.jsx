// Faults of streams, sessions and sockets in real libraries. `?fixed` mends each.
import { useChat } from "@ai-sdk/react";
import { useMutation, useQuery } from "@tanstack/react-query";
import axios from "axios";
import { Ollama } from "ollama/browser";
import OpenAI from "openai";
import { useEffect, useState } from "react";
import { io } from "socket.io-client";

const fixed = location.search.includes("fixed");
const plants = { queryKey: ["plants"], queryFn: () => axios.get("/api/pflanzen"), retry: false };
const namesIn = (reply) => reply.data.map((each) => each.name).join() || "No plants";

function Chat() {
  const [isWriting, setWriting] = useState(false);
  const onFinish = ({ finishReason, isError }) =>
    (fixed || (finishReason !== undefined && !isError)) && setWriting(false);
  const { messages, sendMessage, error } = useChat({ onFinish });
  const answer = messages.find((each) => each.role === "assistant");
  function ask() {
    setWriting(true);
    sendMessage({ text: "Any advice?" });
  }
  return (
    <>
      <button type="button" onClick={ask} disabled={isWriting}>
        Ask
      </button>
      <p>{answer?.parts.map((part) => part.text).join("")}</p>
      <output>{isWriting ? "Writing…" : error && "That broke off"}</output>
    </>
  );
}

const question = { model: "gardener", messages: [{ role: "user", content: "Hi" }], stream: true };

/** `parts` gives each piece of the answer, and whether it is the last. */
function Answer({ parts }) {
  const [answer, setAnswer] = useState("");
  const [status, setStatus] = useState("");
  async function ask() {
    setStatus("Writing…");
    let isWhole = false;
    try {
      for await (const [text, isLast] of parts()) {
        setAnswer((before) => before + text);
        isWhole = isLast;
      }
    } catch {}
    if (isWhole || fixed) setStatus(isWhole ? "" : "That broke off");
  }
  return (
    <>
      <button type="button" onClick={ask} disabled={status === "Writing…"}>
        Ask
      </button>
      <p>{answer}</p>
      <output>{status}</output>
    </>
  );
}

function Completions() {
  async function* parts() {
    const options = { baseURL: `${location.origin}/api/v1`, dangerouslyAllowBrowser: true };
    const client = new OpenAI({ apiKey: "none", ...options });
    for await (const { choices } of await client.chat.completions.create(question))
      yield [choices[0].delta.content ?? "", Boolean(choices[0].finish_reason)];
  }
  return <Answer parts={parts} />;
}

function Llama() {
  const [client] = useState(() => new Ollama({ host: location.origin }));
  useEffect(() => void client.list(), [client]);
  async function* parts() {
    for await (const { message, done } of await client.chat(question))
      yield [message.content, done];
  }
  return <Answer parts={parts} />;
}

function Resend() {
  const mutationFn = () => axios.post("/api/pflanzen", { name: "Ivy" });
  const adding = useMutation({ mutationFn, retry: fixed ? 0 : 2 });
  return (
    <>
      <button type="button" onClick={() => adding.mutate()} disabled={adding.isPending}>
        Add
      </button>
      <output>{adding.isIdle ? "" : adding.status}</output>
    </>
  );
}

function Retry() {
  const { data, error, refetch } = useQuery(plants);
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => setFailed((before) => Boolean(error) || (before && !fixed)), [error]);
  if (!hasFailed) return <p>{data ? namesIn(data) : "One moment"}</p>;
  return (
    <div>
      <b>No luck</b>
      <button type="button" onClick={() => refetch()}>
        Try again
      </button>
    </div>
  );
}

function Live() {
  const [degrees, setDegrees] = useState();
  useEffect(() => {
    const socket = io({ path: "/api/socket.io", reconnection: fixed, query: { greenhouse: 1 } });
    socket.on("weather", (weather) => setDegrees(weather.degrees));
  }, []);
  return <p>{degrees ? `${degrees} degrees, live` : "One moment"}</p>;
}

export default { Chat, Completions, Llama, Resend, Retry, Live }[location.hash.slice(2)];
