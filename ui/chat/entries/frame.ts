// Runs in the sandbox: shows the model's HTML, and pictures it, which no outsider can.

import { snapdom } from "@zumer/snapdom";

async function obey({ source, data, ports }: MessageEvent): Promise<void> {
  if (source !== parent) return;
  if (ports[0]) {
    // All of it, scrolled to or not.
    const { scrollWidth: width, scrollHeight: height } = document.documentElement;
    const clip = { x: 0, y: 0, width, height };
    const options = { clip, invalidate: true, backgroundColor: "#fff" };
    const picture = await snapdom.toCanvas(document.documentElement, options);
    ports[0].postMessage(picture.toDataURL());
  } else {
    document.open(); // Also removes every listener.
    addEventListener("message", obey);
    addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("escape", "*"));
    document.write(`<!doctype html><style>html{font:14px system-ui,sans-serif}</style>${data}`);
    document.close();
  }
}

addEventListener("message", obey);
