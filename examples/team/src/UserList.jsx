import { useEffect, useState } from "react";
import { api } from "./api.js";
import { useStore } from "./store.js";

export function UserList() {
  const version = useStore((s) => s.version);
  const refresh = useStore((s) => s.refresh);
  const [state, setState] = useState({ loading: true });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version means "load again"
  useEffect(() => {
    setState({ loading: true });
    api("/api/users").then(
      (users) => setState({ users }),
      (error) => setState({ error }),
    );
  }, [version]);
  return (
    <section id="users" aria-label="Users">
      <button type="button" id="refresh" onClick={refresh}>
        Refresh
      </button>
      {state.loading ? (
        <div className="skeleton" />
      ) : state.error ? (
        <p role="alert">Could not load users: {state.error.message}</p>
      ) : state.users.length === 0 ? (
        <p>No users yet</p>
      ) : (
        <ul>
          {state.users.map((u) => (
            <li key={u.id}>{u.name}</li>
          ))}
        </ul>
      )}
    </section>
  );
}
