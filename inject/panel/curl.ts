// A request as a command that is safe to paste into a shell, whatever the request held.
import type { RequestDetail } from "../protocol.gen";

const SET_BY_CURL_OR_BROWSER = /^(host|connection|content-length|accept-encoding|sec-.*|x-z1-.*)$/i;
const CONTROL = /\p{Cc}/gu;

function quoted(text: string): string {
  if (!text.match(CONTROL)) return `'${text.replaceAll("'", "'\\''")}'`;
  // A terminal would act on a control character even between quotes.
  const asBytes = (character: string) => encodeURIComponent(character).replaceAll("%", "\\x");
  const escaped = text.replace(/[\\']/g, "\\$&").replaceAll("!", "\\x21").replace(CONTROL, asBytes);
  return `$'${escaped}'`;
}

export function asCurl(method: string, url: string, detail: RequestDetail): string {
  const lines = [`curl --globoff ${quoted(url)}`];
  if (method === "HEAD") lines.push("--head");
  else if (method !== "GET") lines.push(`-X ${quoted(method)}`);
  for (const [name = "", value] of detail.request_headers) {
    if (!SET_BY_CURL_OR_BROWSER.test(name)) lines.push(`-H ${quoted(`${name}: ${value}`)}`);
  }
  // Unlike --data, this does not read a file when the body begins with "@".
  if (detail.request_body) lines.push(`--data-raw ${quoted(detail.request_body)}`);
  return lines.join(" \\\n  ");
}
