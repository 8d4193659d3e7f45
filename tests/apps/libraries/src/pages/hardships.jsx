// Faults of streams, sessions and sockets in real libraries. `?fixed` mends each.
import { useChat } from "@ai-sdk/react";
import { useMutation, useQuery } from "@tanstack/react-query";
import axios from "axios";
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

export default { Chat, Resend, Retry, Live }[location.hash.slice(2)];
