import { useState, version } from "react";

export default function App() {
  const [count, setCount] = useState(0);
  return (
    <main data-react={version}>
      <h1>Before the edit</h1>
      <button type="button" id="count" onClick={() => setCount(count + 1)}>
        Count {count}
      </button>
    </main>
  );
}
