import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import react from "@vitejs/plugin-react";
import { api, serveSockets } from "./api.js";

const mswWorker = createRequire(import.meta.url).resolve("msw/mockServiceWorker.js");

const routes = {
  name: "routes",
  configureServer({ middlewares, httpServer }) {
    serveSockets(httpServer);
    middlewares.use("/api", api);
    middlewares.use("/mockServiceWorker.js", (_request, reply) =>
      reply.setHeader("Content-Type", "text/javascript").end(readFileSync(mswWorker)),
    );
  },
};

export default {
  plugins: [react(), routes],
  optimizeDeps: { entries: ["src/**/*.{js,jsx}"] },
  server: { strictPort: true, headers: { "Service-Worker-Allowed": "/" } },
};
