import { Component, createContext, memo, useContext, useReducer, useRef, useState } from "react";
import { Provider, useSelector } from "react-redux";
import { Atoms, Fetched, Likes, Todos } from "./Libraries.jsx";
import { plainStore } from "./stores.js";

const ThemeContext = createContext("light");

function useToggle() {
  const [on, setOn] = useState(false);
  return [on, () => setOn(!on)];
}

function Form({ heading }) {
  const theme = useContext(ThemeContext);
  const [email, setEmail] = useState("a@b.c");
  const [open] = useToggle();
  const [typed, setTyped] = useState("");
  const [cart] = useReducer((state, { by }) => ({ total: state.total + by }), { total: 5 });
  const input = useRef(null);
  window.formRenders = (window.formRenders ?? 0) + 1;
  return (
    <form aria-label={heading} className={theme}>
      <input id="email" ref={input} value={email} onChange={(e) => setEmail(e.target.value)} />
      <input id="word" type="password" value={typed} onChange={(e) => setTyped(e.target.value)} />
      <p id="shown">{email}</p>
      <p id="open">{String(open)}</p>
      <p id="cart">{cart.total}</p>
    </form>
  );
}

function Volume() {
  const [level, setLevel] = useState(3);
  if (level > 10) setLevel(10);
  return <p id="level">{level}</p>;
}

const Row = memo(function Row({ id }) {
  const [note] = useState("none");
  return <li id={`row-${id}`}>{note}</li>;
});

class Clock extends Component {
  state = { hour: 9, zone: "UTC" };
  render() {
    return <p id="clock">{`${this.state.hour} ${this.state.zone}`}</p>;
  }
}

function Ticks() {
  return <p id="ticks">{useSelector((state) => state.ticks)}</p>;
}

export function App() {
  const rows = Number(new URLSearchParams(globalThis.location?.search).get("rows") ?? 3);
  return (
    <ThemeContext.Provider value="dark">
      <Todos />
      <Likes />
      <Atoms />
      <Fetched />
      <Form heading="Sign in" />
      <ul>
        {[...Array(rows).keys()].map((id) => (
          <Row key={id} id={id} />
        ))}
      </ul>
      <Volume />
      <Clock />
      <Provider store={plainStore}>
        <Ticks />
      </Provider>
    </ThemeContext.Provider>
  );
}
