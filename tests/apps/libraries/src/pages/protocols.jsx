// One careful and one careless use of each protocol's real client. The hash names the protocol.
import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { PostgrestClient } from "@supabase/postgrest-js";
import { createClientRpc } from "@tanstack/start-client-core/client-rpc";
import { JSONRPCClient } from "json-rpc-2.0";
import { useEffect, useState } from "react";
import sailsClient from "sails.io.js";
import { io } from "socket.io-client";
import { Garden } from "../garden-service";

function jsonRpc() {
  const client = new JSONRPCClient(async (call) => {
    const reply = await fetch("/api/rpc", { method: "POST", body: JSON.stringify(call) });
    client.receive(await reply.json());
  });
  return {
    list: (what) => client.request(`${what}.list`),
    add: (name) => client.request("plants.add", { name }),
  };
}

function connect() {
  const client = createClient(Garden, createConnectTransport({ baseUrl: "/api" }));
  return {
    list: async (what) => (await client[what === "beds" ? "listBeds" : "listPlants"]({})).names,
    add: (name) => client.addPlant({ names: [name] }),
  };
}

function postgrest() {
  const client = new PostgrestClient(`${location.origin}/api/rest/v1`);
  const dataOf = ({ data, error }) => (error ? Promise.reject(error) : data);
  return {
    list: (what) => client.from(what).select().then(dataOf),
    add: (name) => client.from("plants").insert({ name }).select().single().then(dataOf),
  };
}

function socket() {
  const client = io({ path: "/api/socket.io" });
  if (location.search) {
    const other = io({ path: "/api/socket.io", forceNew: true, reconnection: false });
    other.emit("getWeeds", location.search, () => {});
  }
  const ask = async (...call) => {
    const answer = await client.emitWithAck(...call);
    return answer.ok ? answer.names : Promise.reject(answer.msg);
  };
  return {
    list: (what) => ask(what === "beds" ? "getBeds" : "getPlants"),
    add: (name) => ask("addPlant", { name }).then(() => {}),
  };
}

function sails() {
  const client = sailsClient(() => io({ path: "/api/socket.io", transports: ["websocket"] })).sails;
  Object.assign(client, { autoConnect: false, environment: "production" });
  const line = client.connect();
  const ask = (method, url, data) =>
    new Promise((resolve, reject) =>
      line[method](url, data, (body, reply) => (reply.error ? reject(body) : resolve(body))),
    );
  if (location.search) ask("get", "/api/plants/destroy/7");
  return {
    list: (what) => ask("get", `/api/gardens/7/${what}`),
    add: (name) => ask("post", "/api/plants", { name }),
  };
}

function start() {
  const call = async (name, method, data) => {
    const id = btoa(JSON.stringify({ file: "/garden.js", export: `${name}_createServerFn` }));
    return (await createClientRpc(id.replaceAll("=", ""))({ method, data })).result;
  };
  return {
    list: (what) => call(what === "beds" ? "getBeds" : "getPlants", "GET"),
    add: (name) => call("addPlant", "POST", { name }),
  };
}

const api = { jsonRpc, connect, postgrest, socket, sails, start }[location.hash.slice(2)]();

function List({ what, isCareful }) {
  const [text, setText] = useState("One moment");
  useEffect(() => {
    api.list(what).then(
      (names) => setText(names.join() || `No ${what}`),
      () => isCareful && setText("No luck"),
    );
  }, [what, isCareful]);
  return <p className={what}>{text}</p>;
}

export default function Protocols() {
  const [said, say] = useState("");
  async function add() {
    say("Adding…");
    await api.add("Ivy").catch(() => {});
    say("Added");
  }
  return (
    <>
      <List what="beds" isCareful />
      <List what="plants" />
      <button type="button" onClick={add}>
        Add
      </button>
      <output>{said}</output>
    </>
  );
}
