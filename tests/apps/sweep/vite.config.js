import { text } from "node:stream/consumers";
import react from "@vitejs/plugin-react";

const users = [
  { id: 1, name: "Ada" },
  { id: 2, name: "Alan" },
];
const replies = {
  "/api/users": users,
  "/api/users/1/posts": [{ id: 9, name: "On engines" }],
  "/api/teams": [{ id: 1, name: "Compilers" }],
  "/api/wrapped": { data: { items: users }, total: 2, hasMore: false },
  "/api/me": users[0],
  "/api/refresh": {},
  "/api/save": {},
  "/graphql": { data: { users, teams: [{ id: 1, name: "Compilers" }] } },
};

// Z1 maps each of the dev server's loopback names to itself, but no other name.
const signIn = `http://sign-in.localhost:${process.env.APP_PORT}/sign-in`;

// Serves the replies above, and lists at /writes every write that has reached the server.
function api() {
  const writes = [];
  async function serve(request, response, next) {
    const [path, query] = request.url.split("?");
    const location = { "/bounce": `${query}#signed-in`, "/to-sign-in": signIn }[path];
    if (location) return response.writeHead(302, { location }).end();
    if (path === "/api/long-poll") return;
    if (!(path in replies) && path !== "/writes") return next();
    const body = await text(request);
    if (request.method !== "GET" && !body.includes('"query":"query')) writes.push(path);
    response.setHeader("content-type", "application/json");
    if (request.url.includes("cached")) response.setHeader("cache-control", "max-age=3600");
    response.end(JSON.stringify(path === "/writes" ? writes.splice(0) : replies[path]));
  }
  return { name: "api", configureServer: (server) => void server.middlewares.use(serve) };
}

export default {
  plugins: [react(), api()],
  define: { "import.meta.env.VITE_APP_PORT": process.env.APP_PORT },
  server: { strictPort: true },
  optimizeDeps: { include: ["@tanstack/react-query", "swr"] },
};
