import { Component, useEffect, useState } from "react";

function Total({ order }) {
  return <b>{order.lines.length}</b>; // throws in render
}

class Boundary extends Component {
  state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  render() {
    return this.state.hasFailed ? "failed" : this.props.children;
  }
}

export function Errors() {
  const [shown, show] = useState("");
  useEffect(() => {
    document.body.dataset.ready = "yes";
  }, []);
  const actions = {
    crash: () => show("crash"),
    caught: () => show("caught"),
    reject: async () => {
      await null;
      throw new Error("rejected"); // throws after await
    },
    log: () => console.warn("careful"), // logs a warning
  };
  const total = <Total order={{}} />; // writes the total
  return (
    <div>
      {Object.entries(actions).map(([id, action]) => (
        <button type="button" key={id} id={id} onClick={action}>
          {id}
        </button>
      ))}
      {shown === "crash" && total}
      <Boundary>{shown === "caught" && total}</Boundary>
    </div>
  );
}
