import {
  CopilotChat,
  CopilotKitProvider,
  useAgent,
  useDefaultRenderTool,
  useFrontendTool,
  useInterrupt,
} from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { z } from "zod";
import "./app.css";

function Approval({ interrupt, resolve }) {
  const [input, setInput] = useState(JSON.stringify(interrupt.metadata.input, null, 2));
  const [problem, setProblem] = useState("");
  const approve = () => {
    try {
      resolve({ approved: true, input: JSON.parse(input) }, interrupt.id);
    } catch (error) {
      setProblem(error.message);
    }
  };
  return (
    <div className="approval">
      <b>{interrupt.message}</b>
      <textarea
        aria-label="Input"
        rows={4}
        value={input}
        onChange={(e) => setInput(e.target.value)}
      />
      {/* The second half of a double click would answer the next request, unread. */}
      <div className="row" onClickCapture={(click) => click.detail > 1 && click.stopPropagation()}>
        <button type="button" onClick={approve}>
          Approve
        </button>
        <button type="button" onClick={() => resolve({ approved: false }, interrupt.id)}>
          Deny
        </button>
        {problem}
      </div>
    </div>
  );
}

function Assistant() {
  const [thread, setThread] = useStored("thread", crypto.randomUUID());
  const [heading, setHeading] = useState("Claude Code");
  const { status, cost_usd, error } = useAgent().agent.state;
  useFrontendTool({
    name: "set_heading",
    description: "Change the page's heading.",
    parameters: z.object({ text: z.string() }),
    handler: async ({ text }) => {
      setHeading(text);
      return "The heading has changed.";
    },
  });
  useInterrupt({
    render: ({ interrupts, resolve }) => (
      <div>
        {interrupts.map((interrupt) => (
          <Approval key={interrupt.id} interrupt={interrupt} resolve={resolve} />
        ))}
      </div>
    ),
  });
  useDefaultRenderTool();
  return (
    <>
      <header className="row">
        <h1>{heading}</h1>
        <output>{status && `${status}, $${cost_usd.toFixed(2)}`}</output>
        <button type="button" onClick={() => setThread(crypto.randomUUID())}>
          New session
        </button>
        {error && <p role="alert">{`${error.cause}. ${error.remedy}`}</p>}
      </header>
      <CopilotChat threadId={thread} />
    </>
  );
}

// The token is typed in, not built in: any page in the browser can load this app's script.
function App() {
  const [bridge, setBridge] = useStored("bridge", null);
  if (!bridge) {
    return (
      <form className="row" action={(form) => setBridge(Object.fromEntries(form))}>
        <label>
          Address <input name="url" size={32} defaultValue="http://localhost:4200/copilotkit" />
        </label>
        <label>
          Z1_CHAT_TOKEN <input name="token" type="password" required />
        </label>
        <label>
          <input name="single" type="checkbox" /> Single endpoint
        </label>
        <button type="submit">Connect</button>
      </form>
    );
  }
  return (
    <CopilotKitProvider
      runtimeUrl={bridge.url}
      headers={{ Authorization: `Bearer ${bridge.token.trim()}` }}
      useSingleEndpoint={Boolean(bridge.single)}
      enableInspector={false}
      onError={({ error, code }) => {
        if (code !== "runtime_info_fetch_failed") return;
        alert(`${error.message}\nCheck the address, the token and --allow-origin.`);
        setBridge(null);
      }}
    >
      <Assistant />
    </CopilotKitProvider>
  );
}

/** State that survives a reload of this tab. */
function useStored(key, initial) {
  const [value, setValue] = useState(() => JSON.parse(sessionStorage.getItem(key)) ?? initial);
  useEffect(() => sessionStorage.setItem(key, JSON.stringify(value)), [key, value]);
  return [value, setValue];
}

createRoot(document.querySelector("main")).render(<App />);
