// The demo's API. It allows calls from the dev server's origin only.
import http from "node:http";
import { json } from "node:stream/consumers";

const users = ["Ada Lovelace", "Alan Turing", "Grace Hopper"].map((name, index) => ({
  id: index + 1,
  name,
}));
const orders = Array.from({ length: 200 }, (_, index) => ({
  id: 1000 + index,
  customer: `Customer ${index}`,
  total: (index * 7.31).toFixed(2),
  status: ["paid", "open", "void"][index % 3],
}));

async function route(request) {
  if (request.method === "OPTIONS") return [204];
  if (request.url === "/api/orders") return [200, orders];
  if (request.url !== "/api/users") return [404, { error: "not found" }];
  if (request.method !== "POST") return [200, users];
  users.push({ ...(await json(request)), id: users.length + 1 });
  return [201, users.at(-1)];
}

export function startApi(port, allowedOrigin) {
  const server = http.createServer(async (request, response) => {
    const [status, body] = await route(request).catch(() => [400, { error: "not JSON" }]);
    response.writeHead(status, {
      "content-type": "application/json",
      "cache-control": "no-store",
      "access-control-allow-origin": allowedOrigin,
      "access-control-allow-headers": "content-type,x-client",
    });
    response.end(JSON.stringify(body));
  });
  return server.listen(port, "127.0.0.1");
}
