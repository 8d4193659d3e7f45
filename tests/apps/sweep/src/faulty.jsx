// Each of these gets at least one state wrong. The test lists which.
import { useState } from "react";
import * as ui from "./shared.jsx";

const { Handled, List, Problem, Waiting, getJson, getUsers, sleep, useLoad, useOnce } = ui;

export const ForeverText = () => <Handled data={useLoad(getUsers).data} />;

export const ForeverSpinner = () => <Handled data={useLoad(getUsers).data} waiting={<ui.Ring />} />;

export const ForeverAfterBackoff = () => (
  <Handled data={useLoad(() => ui.withBackoff(getUsers)).data} waiting={<div className="bar" />} />
);

export const ForeverGraphQl = () => (
  <Handled data={useLoad(() => ui.graphql("query Users { users }")).data?.users} />
);

export const Swallowed = () => <Handled {...useLoad(() => getUsers().catch(() => []))} />;

export function SwallowedAndRestless() {
  return (
    <>
      <ui.Clock />
      <ui.Banner />
      <Swallowed />
      <ui.Nonce />
    </>
  );
}

export function SwallowedAfterRetrying() {
  const [retrying, setRetrying] = useState(false);
  const state = useLoad(() => ui.withBackoff(getUsers, () => setRetrying(true)).catch(() => []));
  return <Handled {...state} waiting={retrying ? <p>Retrying…</p> : <Waiting />} />;
}

export function SwallowedPolling() {
  const [users, setUsers] = useState();
  useOnce(async () => {
    for (;;) {
      setUsers(await getUsers().catch(() => []));
      await sleep(2000);
    }
  });
  return <Handled data={users} />;
}

export function NoCatch() {
  const [users, setUsers] = useState();
  useOnce(() => getUsers().then(setUsers));
  return <Handled data={users} />;
}

export function NoStatusCheck() {
  const { data, error } = useLoad(async () => (await fetch("/api/users")).json());
  if (!data) return <Handled error={error} />;
  return <p>{data.map((user) => user.name).join() || "Nobody here"}</p>; // maps an object
}

export function OnlyStatusChecked() {
  const [state, setState] = useState({});
  useOnce(async () => {
    const reply = await fetch("/api/users");
    setState(reply.ok ? { data: await reply.json() } : { error: true });
  });
  return <Handled {...state} />;
}

export function FirstOfNone() {
  const { data, error } = useLoad(getUsers);
  if (!data) return <Handled error={error} />;
  return <p>Newest: {data[0].name}</p>; // reads the first
}

export function WrappedFirstOfNone() {
  const { data, error } = useLoad(() => getJson("/api/wrapped"));
  return data ? <p>First: {data.data.items[0].name}</p> : <Handled error={error} />;
}

export function NoLoadingState() {
  const { data, error } = useLoad(getUsers);
  return error ? <Problem /> : <List items={data ?? []} />;
}

export function NoStatesAtAll() {
  return <List items={useLoad(getUsers).data ?? []} />;
}

export function EmptySpinsForever() {
  const { data, error } = useLoad(getUsers);
  return <Handled data={data?.length ? data : undefined} error={error} />;
}

export function ErrorRendersNothing() {
  const { data, error } = useLoad(getUsers);
  return error ? null : <Handled data={data} />;
}

export function ErrorWithoutBoundary() {
  const { data, error } = useLoad(getUsers);
  if (error) throw error;
  return <Handled data={data} />;
}

export const EmptyBoundary = () => (
  <ui.Boundary fallback={null}>
    <ErrorWithoutBoundary />
  </ui.Boundary>
);

export function HiddenMessage() {
  const { data, error } = useLoad(getUsers);
  return error ? <p hidden>That did not work out</p> : <Handled data={data} />;
}

export function CountsZero() {
  const { data, error } = useLoad(getUsers);
  return data || error ? <p>{data?.length ?? 0} members</p> : <Waiting />;
}

export function GreetsUndefined() {
  const { data, error } = useLoad(() => getJson("/api/me"));
  return data || error ? <p>{`Hello, ${data?.name}`}</p> : <Waiting />;
}

export function DependentForever() {
  const [posts, setPosts] = useState();
  const { error } = useLoad(async () => {
    const [first] = await getUsers();
    getJson(`/api/users/${first.id}/posts`).then(setPosts, () => {});
  });
  return <Handled data={posts} error={error} />;
}

export function ReloadsForever() {
  const { data, error } = useLoad(getUsers);
  if (error) location.reload();
  return <Handled data={data} />;
}
