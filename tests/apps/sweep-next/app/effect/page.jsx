"use client";

import { useEffect, useState } from "react";

export default function Effect() {
  const [todos, setTodos] = useState();
  useEffect(() => {
    fetch("/todos.json")
      .then((reply) => (reply.ok ? reply.json() : Promise.reject()))
      .then(setTodos, () => {});
  }, []);
  return <p>{todos ? todos.join() || "None" : "One moment"}</p>;
}
