import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import react from "@vitejs/plugin-react";
import { api, serveSockets } from "./api.js";

const mswWorker = createRequire(import.meta.url).resolve("msw/mockServiceWorker.js");
const START_CONTEXT = `${import.meta.dirname}/src/start-context.js`;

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
  // In an app, TanStack Start's compiler does these two.
  define: { "process.env.TSS_SERVER_FN_BASE": '"/api/_serverFn/"' },
  resolve: { alias: { "@tanstack/start-storage-context": START_CONTEXT } },
  optimizeDeps: { entries: ["src/**/*.{js,jsx}"] },
  server: { strictPort: true, headers: { "Service-Worker-Allowed": "/" } },
};
