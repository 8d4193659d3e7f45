import { snapdom } from "@zumer/snapdom";

const FRAME_PICTURE_MS = 10_000;
const SCROLL_SLACK_PX = 2; // Widths are rounded.
// Sandboxed frames inherit it, so the model's HTML stays offline in the exported file too.
const POLICY =
  "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

export async function exportPng(sheet: HTMLElement): Promise<void> {
  await painted();
  const frames = [...sheet.querySelectorAll("iframe")];
  const pictures = await Promise.all(frames.map(pictureOf));
  const copy = stillCopy(sheet);
  copy.querySelectorAll("iframe").forEach((frame, place) => {
    frame.replaceWith(image(pictures[place] ?? "", frame.title));
  });
  const backstage = Object.assign(document.createElement("div"), { className: "backstage" });
  document.body.appendChild(backstage).append(copy);
  try {
    await Promise.all([...copy.querySelectorAll("img")].map((picture) => picture.decode()));
    widen(copy, sheet.offsetWidth);
    download("canvas.png", await snapdom.toBlob(copy, { type: "png", reconcile: true }));
  } finally {
    backstage.remove();
  }
}

export async function exportHtml(sheet: HTMLElement): Promise<void> {
  await painted();
  const copy = stillCopy(sheet);
  for (const frame of copy.querySelectorAll("iframe")) {
    frame.removeAttribute("src");
    frame.srcdoc = `<style>html{font:14px system-ui,sans-serif}</style>${frame.dataset.html}`;
    delete frame.dataset.html;
  }
  const style = await (await fetch("assets/style.css")).text();
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Canvas</title>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<style>${style}</style><body class="exported">${copy.outerHTML}</body></html>`;
  download("canvas.html", new Blob([page], { type: "text/html" }));
}

/** A picture cannot be scrolled, so it is as wide as the widest thing in it. */
function widen(copy: HTMLElement, least: number): void {
  copy.style.width = `${least}px`;
  const hidden = [...copy.querySelectorAll("*")]
    .filter((part) => part.scrollWidth > part.clientWidth)
    .filter((part) => getComputedStyle(part).overflowX === "auto")
    .map((part) => part.scrollWidth - part.clientWidth + SCROLL_SLACK_PX);
  copy.style.width = `${least + Math.max(0, ...hidden)}px`;
}

/** A chart under a tab that has just been shown is drawn a frame after its size is known. */
async function painted(): Promise<void> {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}

function stillCopy(sheet: HTMLElement): HTMLElement {
  const copy = sheet.cloneNode(true) as HTMLElement;
  const charts = sheet.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((blank, place) => {
    blank.replaceWith(image(charts[place]?.toDataURL() ?? "", blank.ariaLabel ?? ""));
  });
  return copy;
}

function pictureOf(frame: HTMLIFrameElement): Promise<string> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(String(data));
    frame.contentWindow?.postMessage("picture", "*", [port2]);
    const silence = new Error("An HTML widget gave no picture. Export as HTML instead.");
    setTimeout(reject, FRAME_PICTURE_MS, silence);
  });
}

function image(src: string, alt: string): HTMLImageElement {
  return Object.assign(new Image(), { src, alt });
}

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
