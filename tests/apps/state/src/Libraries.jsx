import { useQuery } from "@tanstack/react-query";
import { useAtom, useAtomValue, useSetAtom } from "jotai";
import { useState } from "react";
import { useDispatch, useSelector } from "react-redux";
import useSWR from "swr";
import { countAtom, doubleAtom, raiseAtom, todos, useLikesStore, useUserStore } from "./stores.js";

export function Todos() {
  const items = useSelector((state) => state.todos.items);
  const dispatch = useDispatch();
  return (
    <button type="button" id="todos" onClick={() => dispatch(todos.actions.add("eggs"))}>
      {items.join()}
    </button>
  );
}

export function Likes() {
  const likes = useLikesStore((state) => state.likes);
  const like = useLikesStore((state) => state.like);
  const token = useUserStore((state) => state.user.token);
  const name = useUserStore((state) => state.user.name);
  return (
    <>
      <button type="button" id="likes" onClick={like}>
        {likes}
      </button>
      <p id="user" data-token={token}>
        {name}
      </p>
    </>
  );
}

export function Atoms() {
  const [count] = useAtom(countAtom);
  const double = useAtomValue(doubleAtom);
  const raise = useSetAtom(raiseAtom);
  return (
    <button type="button" id="atoms" onClick={() => raise(1)}>
      {count}/{double}
    </button>
  );
}

export function Fetched() {
  const users = useQuery({ queryKey: ["users", 1], queryFn: async () => [{ name: "Alan" }] });
  const [title] = useState("People");
  const { data: profile } = useSWR("/api/profile", async () => ({ city: "Paris" }));
  return (
    <section aria-label={title}>
      <p id="query">{users.data?.[0].name}</p>
      <p id="swr">{profile?.city}</p>
    </section>
  );
}
