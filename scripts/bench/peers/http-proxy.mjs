// Usage: node http-proxy.mjs PORT TARGET
import http from "node:http";
import { createProxyServer } from "http-proxy-3";

const [port, target] = process.argv.slice(2);
const proxy = createProxyServer({ target, agent: new http.Agent({ keepAlive: true }) });
proxy.on("error", (_error, _request, response) => response.destroy());
http.createServer((request, response) => proxy.web(request, response)).listen(port, "127.0.0.1");
