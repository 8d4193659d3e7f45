import { useEffect, useState } from "react";
import { api } from "./api.js";
import { useStore } from "./store.js";
import { UserForm } from "./UserForm.jsx";
import { UserList } from "./UserList.jsx";

function Header() {
  const { theme, likes, like } = useStore();
  return (
    <header>
      <h1>Team</h1>
      <span id="theme">Theme: {theme}</span>{" "}
      <button type="button" id="like" onClick={like}>
        Like
      </button>{" "}
      <span id="likes">{likes}</span>
    </header>
  );
}
function Row({ order }) {
  return (
    <tr>
      <td>{order.id}</td>
      <td>{order.customer}</td>
      <td>{order.total}</td>
      <td>{order.status}</td>
      <td>
        <button type="button">Edit</button>
      </td>
    </tr>
  );
}
function Orders() {
  const [orders, setOrders] = useState([]);
  useEffect(() => {
    // Unhandled on purpose, for `z1 sweep` to find: the table looks the same while the orders
    // load, when the request fails and when there are none.
    api("/api/orders").then(setOrders, () => {});
  }, []);
  return (
    <table>
      <thead>
        <tr>
          <th>Id</th>
          <th>Customer</th>
          <th>Total</th>
          <th>Status</th>
          <th>Action</th>
        </tr>
      </thead>
      <tbody>
        {orders.map((o) => (
          <Row key={o.id} order={o} />
        ))}
      </tbody>
    </table>
  );
}
export function App() {
  return (
    <main>
      <Header />
      <UserList />
      <UserForm />
      <Orders />
    </main>
  );
}
