// A page and two APIs, each on a free port. A call's query says how it is to be answered.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const SHOWN = ["origin", "referer", "cookie", "authorization", "x-custom", "x-xsrf-token"];
const AXIOS = new URL("dist/axios.js", import.meta.resolve("axios/package.json"));
const origins = {};
const arrivals = [];
const file = (path) => readFileSync(new URL(path, import.meta.url));

function page(request, response) {
  const scripts = { "/axios.js": AXIOS, "/cases.js": "cases.js" };
  if (request.url in scripts) {
    response.writeHead(200, { "Content-Type": "text/javascript" }).end(file(scripts[request.url]));
  } else if (request.url === "/") {
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<!doctype html>
      <link rel="icon" href="data:,"><script>window.origins = ${JSON.stringify(origins)}</script>
      <script src="/axios.js"></script><script type="module" src="/cases.js"></script>`);
  } else if (request.url.startsWith("/arrivals/")) {
    const path = request.url.slice("/arrivals".length);
    response.end(JSON.stringify(arrivals.filter((line) => line.split(" ")[1] === path)));
  } else api(request, response);
}

async function api(request, response) {
  const { pathname, searchParams: query } = new URL(request.url, origins.app);
  const origin = query.get("allow") ?? (request.headers.origin === origins.app ? origins.app : "");
  const allowing = {
    Origin: origin,
    Credentials: query.get("credentials") ?? "true",
    Methods: query.get("methods") ?? "PUT, DELETE",
    Headers: query.get("headers") ?? "content-type, authorization, x-custom, x-xsrf-token",
  };
  for (const [name, value] of Object.entries(allowing)) {
    if (value) response.setHeader(`Access-Control-Allow-${name}`, value);
  }
  if (request.method === "OPTIONS") return response.writeHead(204).end();

  arrivals.push(`${request.method} ${pathname}`);
  const body = (await buffer(request)).toString("latin1").replace(/-+WebKit\w+/g, "");
  response.setHeader("Access-Control-Expose-Headers", query.get("expose") ?? "X-Exposed");
  response.setHeader("X-Exposed", "1").setHeader("X-Hidden", "1");
  response.setHeader("Set-Cookie", query.getAll("cookie"));
  if (query.has("to")) response.setHeader("Location", query.get("to"));
  if (query.has("endless")) {
    response.on("close", () => arrivals.push(`left ${pathname}`));
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    return response.write(`data: ${request.headers.cookie}\n\n`);
  }
  const shown = Object.fromEntries(SHOWN.map((name) => [name, request.headers[name]]));
  response
    .writeHead(Number(query.get("status") ?? 200), { "Content-Type": "application/json" })
    .end(
      JSON.stringify({
        ...shown,
        line: `${request.method} ${request.url}`,
        type: request.headers["content-type"]?.split(";")[0],
        body: body.slice(0, 300),
        size: body.length,
      }),
    );
}

for (const [name, handler] of Object.entries({ app: page, api, other: api })) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  origins[name] = `http://localhost:${server.address().port}`;
}
origins.crossSite = origins.api.replace("localhost", "127.0.0.1");
console.log(JSON.stringify(origins));
