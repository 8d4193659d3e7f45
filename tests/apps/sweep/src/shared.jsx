import { Component, useEffect, useState } from "react";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function getJson(url, init) {
  const reply = await fetch(url, init);
  if (!reply.ok) throw new Error(`HTTP ${reply.status}`);
  return reply.json();
}

export const getUsers = () => getJson("/api/users");
export const post = (url, body) => getJson(url, { method: "POST", body: JSON.stringify(body) });
export const graphql = async (query) => (await post("/graphql", { query })).data;

export async function withBackoff(load, onRetry = () => {}) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await load();
    } catch (error) {
      if (attempt === 3) throw error;
      onRetry();
      await sleep(1000 * 2 ** attempt);
    }
  }
}

export function useOnce(effect) {
  useEffect(() => void effect(), []);
}

export function useLoad(load) {
  const [state, setState] = useState({});
  useOnce(() =>
    load().then(
      (data) => setState({ data }),
      (error) => setState({ error }),
    ),
  );
  return state;
}

export function List({ items, empty = "Nobody here" }) {
  if (!items.length) return <p>{empty}</p>;
  return (
    <ul>
      {items.map((item) => (
        <li key={item.id}>{item.name}</li>
      ))}
    </ul>
  );
}

export const Problem = () => <p>That did not work out</p>;
export const Waiting = () => <p>One moment</p>;
export const Ring = () => <div className="ring" />;

/** Handles every state. */
export function Handled({ data, error, waiting = <Waiting /> }) {
  if (error) return <Problem />;
  return data ? <List items={data} /> : waiting;
}

export class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = (error) => ({ error });
  render() {
    return this.state.error ? this.props.fallback : this.props.children;
  }
}

export function Clock() {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setTimeout(() => setNow(now + 100), 100);
    return () => clearTimeout(timer);
  }, [now]);
  return <time>{new Date(now).toISOString()}</time>;
}

const NEWS = ["Spring party on Friday", "Meet the new interns", "The lift is repaired"];

export function Banner() {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setTurn(turn + 1), 2500);
    return () => clearTimeout(timer);
  }, [turn]);
  return <aside>{NEWS[turn % NEWS.length]}</aside>;
}

const nonce = Array.from({ length: 12 }, () => "bcdfghjk"[Math.floor(Math.random() * 8)]).join("");
export const Nonce = () => <footer>Visit {nonce}</footer>;
