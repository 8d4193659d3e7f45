import { useMutation, useQuery } from "@tanstack/react-query";
import ky from "ky";
import { useEffect } from "react";
import { useDispatch } from "react-redux";
import useSWR from "swr";
import { api, client, fetcher, loadInvoices, pause } from "./api.js";
import { Button } from "./react-cases.jsx";
import { loadNotes, loadTags, useAddPostMutation, useCart, useGetPostsQuery } from "./stores.js";

function Axios() {
  useEffect(() => {
    client.get("/api/axios-effect").then(() => {}); // sends axios-effect from Axios
  }, []);
  async function send() {
    client.post("/api/axios-handler"); // sends axios-handler from Axios
    await pause(5);
    await client.get("/api/axios-after-await"); // sends axios-after-await from Axios
  }
  return <Button onClick={send}>axios</Button>;
}

function Ky() {
  useEffect(() => {
    ky.get("/api/ky").json(); // sends ky from Ky
  }, []);
  return null;
}

function InlineQuery() {
  useQuery({
    queryKey: ["inline"],
    queryFn: () => api("/api/query-inline"), // sends query-inline from InlineQuery
  });
  return null;
}

function QueryFunction() {
  useQuery({ queryKey: ["invoices"], queryFn: loadInvoices });
  return null;
}

function Mutation() {
  const { mutate } = useMutation({
    mutationFn: () => api("/api/mutation"), // sends mutation from Mutation
  });
  return <Button onClick={() => mutate()}>mutation</Button>;
}

function FirstSwr() {
  useSWR("/api/swr-a", fetcher); // sends swr-a from FirstSwr
  return <i />;
}

function SecondSwr({ id }) {
  useSWR(`/api/swr-${id}`, fetcher); // sends swr-b from SecondSwr
  return <i />;
}

function Posts() {
  useGetPostsQuery(); // sends rtk-query from Posts
  const [addPost] = useAddPostMutation();
  function send() {
    addPost(); // sends rtk-mutation from Posts
  }
  return <Button onClick={send}>RTK</Button>;
}

function Thunks() {
  const dispatch = useDispatch();
  useEffect(() => {
    dispatch(loadTags()); // sends async-thunk from Thunks
    dispatch(loadNotes()); // sends thunk from Thunks
  }, [dispatch]);
  return null;
}

function Cart() {
  const checkOut = useCart((cart) => cart.checkOut);
  return <Button onClick={checkOut}>Zustand</Button>;
}

export function LibraryCases() {
  return (
    <>
      <Axios />
      <Ky />
      <InlineQuery />
      <QueryFunction />
      <Mutation />
      <FirstSwr />
      <SecondSwr id="b" />
      <Posts />
      <Thunks />
      <Cart />
    </>
  );
}
