"use client";

import { useState } from "react";

export default function Home() {
  const [count, setCount] = useState(0);
  return (
    <main>
      <h1>Before the edit</h1>
      <button type="button" id="count" onClick={() => setCount(count + 1)}>
        Count {count}
      </button>
    </main>
  );
}
