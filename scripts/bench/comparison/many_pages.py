"""A React app of any number of pages. Each has a list that it reads, and a form that it sends."""

from itertools import islice, product
from pathlib import Path

from scripts.bench.comparison import vite

FAULTY_EVERY = 5  # Such a page loses what was typed when its form fails.

_CONFIG = """import react from "@vitejs/plugin-react";

const rows = ["Ash", "Birch", "Cedar"].map((name, id) => ({ id: id + 1, name }));
const api = {
  name: "api",
  configureServer({ middlewares }) {
    middlewares.use("/api", (request, reply) => {
      reply.setHeader("content-type", "application/json");
      reply.end(JSON.stringify(request.method === "GET" ? rows : rows[0]));
    });
  },
};

export default { plugins: [react(), api], server: { port: Number(process.env.APP_PORT) } };
"""
_MAIN = """import { createRoot } from "react-dom/client";

const names = %r;
const name = location.pathname.slice(1) || names[0];
const pathOf = (each) => (each === names[0] ? "/" : `/${each}`);
// A page is as large in any app, so that only the number of pages differs.
const linked = [...names, ...names].slice(names.indexOf(name) + 1).slice(0, 19);
const { Page } = await import(`./pages/${name}.jsx`);

createRoot(document.getElementById("root")).render(
  <>
    <nav>{linked.map((each) => <a key={each} href={pathOf(each)}>{each} </a>)}</nav>
    <Page />
  </>,
);
"""
_PAGE = """import { useEffect, useState } from "react";

const parsed = (reply) => (reply.ok ? reply.json() : Promise.reject(reply));

export function Page() {
  const [rows, setRows] = useState(null);
  const [problem, setProblem] = useState("");
  const [name, setName] = useState("");
  const [isSending, setSending] = useState(false);
  useEffect(() => {
    fetch("/api/%(name)s").then(parsed).then(setRows, () => setProblem("Could not load"));
  }, []);
  async function send(event) {
    event.preventDefault();
    setSending(true);
    %(fault)s
    try {
      const body = JSON.stringify({ name });
      const row = await fetch("/api/%(name)s", { method: "POST", body }).then(parsed);
      setRows([...rows, row]);
      setName("");
    } catch {
      setProblem("Could not add");
    }
    setSending(false);
  }
  return (
    <main>
      <h1>%(name)s</h1>
      {problem && <p role="alert">{problem}</p>}
      {!rows && !problem && <p>Loading</p>}
      {rows?.length === 0 && <p>Nothing yet</p>}
      <ul>{rows?.map((row, at) => <li key={at}>{row.name}</li>)}</ul>
      <form onSubmit={send}>
        <label>Name <input value={name} onChange={(e) => setName(e.target.value)} /></label>
        <button disabled={isSending}>Add</button>
      </form>
    </main>
  );
}
"""
_BOXES = """import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Box({ name, isFaulty }) {
  const [text, setText] = useState("Loading");
  useEffect(() => {
    fetch(`/api/${name}`)
      .then((reply) => (reply.ok ? reply.json() : Promise.reject(reply)))
      .then((rows) => setText(rows.map((row) => row.name).join() || "Nothing yet"))
      .catch(() => isFaulty || setText("Could not load"));
  }, [name, isFaulty]);
  return <section><h2>{name}</h2><p>{text}</p></section>;
}

createRoot(document.getElementById("root")).render(
  %r.map((name, at) => <Box key={name} name={name} isFaulty={at %% 10 === 9} />),
);
"""


def app_of(pages: int, folder: Path) -> Path:
    app = vite.copy_of_demo(folder)
    # Words, since a sweep takes paths that differ only in a number for one page.
    syllables = product(("ba", "de", "ki", "lo", "mu", "ra", "so"), repeat=3)
    names = ["".join(each) for each in islice(syllables, pages)]
    (app / "vite.config.js").write_text(_CONFIG)
    (app / "src" / "main.jsx").write_text(_MAIN % names)
    (app / "src" / "pages").mkdir()
    for number, name in enumerate(names):
        fault = "" if number % FAULTY_EVERY else 'setName("");'
        (app / "src" / "pages" / f"{name}.jsx").write_text(_PAGE % {"name": name, "fault": fault})
    return app


def app_with_requests(count: int, folder: Path) -> Path:
    """One page, on which every tenth box has no error state."""
    app = vite.copy_of_demo(folder)
    names = ["".join(each) for each in islice(product("bkpvz", "aeiou", "fjkvz"), count)]
    (app / "vite.config.js").write_text(_CONFIG)
    (app / "src" / "main.jsx").write_text(_BOXES % names)
    return app
