import { Dialog } from "radix-ui";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Counter({ label }) {
  const [count, setCount] = useState(0);
  return (
    <button type="button" id="count" onClick={() => setCount(count + 1)}>
      {label} {count}
    </button>
  );
}

function App() {
  return (
    <main>
      <Counter label="Clicks" />
      <Dialog.Root>
        <Dialog.Trigger id="open">Edit</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: "fixed", inset: 0, zIndex: 2147483647 }} />
          <Dialog.Content id="modal" aria-describedby={undefined}>
            <Dialog.Title>Profile</Dialog.Title>
            <input aria-label="Name" />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
