import { useState } from "react";
import { getUsers, graphql, Handled, post, useLoad, useOnce, withBackoff } from "./shared.jsx";

function Saving({ save, failed = "Not saved" }) {
  const [status, setStatus] = useState("");
  function click() {
    setStatus("Saving");
    save().then(
      () => setStatus("Done"),
      () => setStatus(failed),
    );
  }
  return (
    <>
      <button type="button" onClick={click}>
        Save
      </button>
      <p>{status}</p>
    </>
  );
}

export function Save() {
  useOnce(() => post("/api/refresh", {}));
  const save = () => {
    addEventListener("pagehide", () => navigator.sendBeacon("/api/save", "draft"));
    return withBackoff(() => post("/api/save", {}));
  };
  return <Saving save={save} />;
}

export const SaveQuietly = () => <Saving save={() => post("/api/save", {})} failed="" />;

export const Mutation = () => <Saving save={() => graphql("mutation Rename { rename }")} />;

export const SaveThenLoad = () => <Saving save={() => post("/api/save", {}).then(getUsers)} />;

export function SavesWhatItIsTold() {
  const load = async () => {
    const users = await getUsers();
    if (!users.length) post("/api/save", users);
    return users;
  };
  return <Handled {...useLoad(load)} />;
}
