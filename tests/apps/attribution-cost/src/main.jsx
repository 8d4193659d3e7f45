import { useEffect } from "react";
import { createRoot } from "react-dom/client";

const ROWS = 2000;
const REQUESTS = 500;

async function api(path) {
  const reply = await fetch(path, { cache: "no-store" });
  return reply.json();
}

function Row({ id }) {
  return (
    <tr>
      <td>{id}</td>
      <td>Customer {id}</td>
      <td>
        <button type="button">Edit</button>
      </td>
    </tr>
  );
}

function Table({ onLoaded }) {
  useEffect(() => {
    const replies = Array.from({ length: REQUESTS }, (_, id) => api(`/order.json?id=${id}`));
    Promise.all(replies).then(onLoaded);
  }, [onLoaded]);
  const ids = Array.from({ length: ROWS }, (_, id) => id);
  return (
    <table>
      <tbody>
        {ids.map((id) => (
          <Row key={id} id={id} />
        ))}
      </tbody>
    </table>
  );
}

/** Milliseconds from the start of the render to the last reply. */
window.measure = async () => {
  const root = createRoot(document.getElementById("root"));
  const began = performance.now();
  await new Promise((resolve) => root.render(<Table onLoaded={resolve} />));
  const elapsed = performance.now() - began;
  root.unmount();
  return elapsed;
};
