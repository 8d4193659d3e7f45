// Usage: node browser-sync.mjs PORT TARGET
import browserSync from "browser-sync";

const [port, target] = process.argv.slice(2);
browserSync.init({
  proxy: target,
  port: Number(port),
  listen: "127.0.0.1",
  online: false, // Otherwise it looks up a public host, to see whether it is online.
  ui: false,
  open: false,
  logLevel: "silent",
});
