import { json } from "node:stream/consumers";
import { initTRPC } from "@trpc/server";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";
import { buildSchema, graphql } from "graphql";
import { toCrossJSON } from "seroval";
import { Server } from "socket.io";
import superjson from "superjson";

const ran = []; // What has reached this server.
const noting = (name, value) => () => ran.push(name) && value;
const POSTS = [
  { title: "Tides", at: new Date(0) },
  { title: "Dunes", at: new Date(0) },
];

const t = initTRPC.create({ transformer: superjson });
const trpc = createHTTPHandler({
  basePath: "/trpc/",
  router: t.router({
    user: { me: t.procedure.query(noting("user.me", { name: "Ada" })) },
    post: {
      list: t.procedure.query(noting("post.list", POSTS)),
      add: t.procedure.mutation(noting("post.add", "added")),
      like: t.procedure.mutation(noting("post.like", "liked")),
    },
  }),
});

const PFLANZEN = [
  { id: "p1", name: "Farn", gegossen: false },
  { id: "p2", name: "Feige", gegossen: false },
  { id: "p3", name: "Moos", gegossen: true },
];
const GARTEN = {
  "/tags": () => ({ models: [{ name: "gardener" }] }),
  "/pflanzen": (wort) => PFLANZEN.filter(({ name }) => name.toLowerCase().includes(wort)),
  "/profil": () => ({ titel: "Mein Garten", beete: ["Nord", "Süd"] }),
};

const schema = buildSchema(`
  type Post { title: String }
  type Pflanze { id: ID!, name: String }
  type Query { me: String, posts: [Post], pflanzen: [Pflanze] }
  type Mutation { pflanze(name: String!): Pflanze }`);
const rootValue = {
  me: noting("me", "Ada"),
  posts: noting("posts", POSTS),
  pflanzen: PFLANZEN,
  pflanze: noting("write", PFLANZEN[0]),
};
const PERSISTED = { abc123: "{ posts { title } }" };

function execute({ query, extensions }) {
  const source = query ?? PERSISTED[extensions.persistedQuery.sha256Hash];
  return graphql({ schema, source, rootValue });
}

const LISTS = { beds: ["North", "South"], plants: ["Fern", "Moss"] };

export function serveSockets(server) {
  new Server(server, { path: "/api/socket.io", destroyUpgrade: false }).on(
    "connection",
    (socket) => {
      if (socket.handshake.query.greenhouse) socket.emit("weather", { degrees: 21 });
      socket.on("getBeds", (answer) => answer({ ok: true, names: LISTS.beds }));
      // Late, so that it is still unanswered when the other call is forced.
      socket.on("getPlants", (answer) =>
        setTimeout(answer, 300, { ok: true, names: LISTS.plants }),
      );
      socket.on("getWeeds", (query) => query === "?closes" && socket.conn.close());
      socket.on("addPlant", (_, answer) => answer({ ok: noting("addPlant", true)() }));
      // As Sails routes them. Its shortcuts write on a GET.
      for (const method of ["get", "post"]) {
        socket.on(method, ({ url }, answer) => {
          const listed = method === "get" && LISTS[url.split("/").at(-1)];
          answer({ statusCode: 200, headers: {}, body: listed || noting(url, {})() });
        });
      }
    },
  );
}

export async function api(request, reply) {
  const send = (value) =>
    reply.setHeader("Content-Type", "application/json").end(JSON.stringify(value));
  if (request.url.startsWith("/trpc/")) return trpc(request, reply);
  if (request.url === "/ran") return send(ran.splice(0));
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const isRead = request.method === "GET" && pathname in GARTEN;
  if (isRead) return send(GARTEN[pathname](searchParams.get("q")?.toLowerCase() ?? ""));
  const listed = LISTS[/(?:List|v1\/)(beds|plants)$/i.exec(pathname)?.[1].toLowerCase()];
  if (listed && pathname.includes("garden.Garden")) return send({ names: listed });
  if (listed && request.method === "GET") return send(listed);
  if (pathname.startsWith("/_serverFn/") && request.method === "GET") {
    const result = atob(pathname.split("/")[2]).includes("Beds") ? LISTS.beds : LISTS.plants;
    reply.setHeader("x-tss-serialized", "true");
    return send(toCrossJSON({ result, error: undefined, context: {} }, {}));
  }
  if (pathname === "/rpc") {
    const { id, method } = await json(request);
    const [what, verb] = method.split(".");
    return send({ jsonrpc: "2.0", id, result: verb === "list" ? LISTS[what] : ran.push(method) });
  }
  if (request.url !== "/graphql") return send(noting(request.url, ["Real"])());
  const calls = await json(request);
  send(await (Array.isArray(calls) ? Promise.all(calls.map(execute)) : execute(calls)));
}
