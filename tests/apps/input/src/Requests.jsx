import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";

async function get(path) {
  const reply = await fetch(path);
  if (!reply.ok) throw new Error(`status ${reply.status}`);
  return reply.json();
}

function Report() {
  const { data, error } = useQuery({ queryKey: ["report"], queryFn: () => get("/api/report") });
  return <p>{error ? `Report failed: ${error.message}` : (data?.title ?? "Loading report")}</p>;
}

function Loaded({ path, children }) {
  const [data, setData] = useState(null);
  useEffect(() => {
    get(path).then(setData);
  }, [path]);
  return data ? children(data) : <p>Loading {path}</p>;
}

export function Requests() {
  const [shown, show] = useState(null);
  return (
    <section>
      <button type="button" onClick={() => show("report")}>
        Show report
      </button>
      <button type="button" onClick={() => show("owner")}>
        Show owner
      </button>
      {shown === "report" && <Report />}
      {shown === "owner" && (
        <Loaded path="/api/project">
          {({ owner }) => <Loaded path={owner}>{({ name }) => <p>Owned by {name}</p>}</Loaded>}
        </Loaded>
      )}
    </section>
  );
}
