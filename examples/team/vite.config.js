import react from "@vitejs/plugin-react";
import { startApi } from "./api.mjs";

const port = Number(process.env.APP_PORT ?? 3001);
const apiPort = Number(process.env.API_PORT ?? 3002);

// The API has a port of its own, as in most apps, and runs for as long as the dev server does.
const api = {
  name: "team-api",
  configureServer({ httpServer }) {
    httpServer.once("listening", () => {
      const server = startApi(apiPort, `http://localhost:${httpServer.address().port}`);
      httpServer.once("close", () => server.close());
    });
  },
};

export default {
  plugins: [react(), api],
  define: { "import.meta.env.API_URL": JSON.stringify(`http://localhost:${apiPort}`) },
  server: { port, strictPort: true },
};
