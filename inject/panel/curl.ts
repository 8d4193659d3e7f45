// A request as a command that is safe to paste into a shell, whatever the request held.
// Shells disagree on how to escape, so nothing is: what one would act on goes through printf.
import type { ShownRequest } from "../protocol.gen";

/** Where Z1 lacks the body, the shell reads it from here, and sends nothing without it. */
export const BODY_FILE = "request-body";

const SET_BY_CURL_OR_BROWSER =
  /^(host|connection|content-length|(accept|content|transfer)-encoding|sec-.*|x-z1-.*)$/i;
// curl has no cached copy to go with a 304. On a write, they guard against a lost update.
const ABOUT_THE_CACHE = /^if-(none-match|modified-since)$/i;
// Between single quotes, fish reads \, csh reads !, PowerShell ends at a curly quote, and a
// terminal acts on control characters.
const UNSAFE = /[\\'!\u2018-\u201b\p{Cc}\p{Cf}]/gu;
const BY_NAME: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;

/** As a format of printf. */
function escaped(text: string): string {
  const spelt = (character: string) =>
    BY_NAME[character] ?? [...new TextEncoder().encode(character)].map(octal).join("");
  return text.replaceAll("%", "%%").replace(UNSAFE, spelt).replace(/^-/, spelt);
}

function word(text: string): string {
  return text.match(UNSAFE) ? `"$(printf '${escaped(text)}')"` : `'${text}'`;
}

/** Each character of a header stands for one byte. */
function header(name: string, value: string): string {
  const line = value ? `${name}: ${value}` : `${name};`;
  const pieces = line.split(/([\x80-\xff])/);
  if (pieces.length === 1) return word(line);
  const format = pieces.map((each, at) => (at % 2 ? octal(each.charCodeAt(0)) : escaped(each)));
  return `"$(printf '${format.join("")}')"`;
}

export function asCurl(method: string, url: string, detail: ShownRequest): string {
  const lines = [`curl --globoff --url ${word(url)}`];
  if (method === "HEAD") lines.push("--head");
  else if (method !== "GET") lines.push(`-X ${word(method)}`);
  for (const [name = "", value = ""] of detail.request_headers) {
    const isForCache = ["GET", "HEAD"].includes(method) && ABOUT_THE_CACHE.test(name);
    if (!isForCache && !SET_BY_CURL_OR_BROWSER.test(name)) lines.push(`-H ${header(name, value)}`);
  }
  const body = detail.request_body ?? "";
  if (!body && !detail.lacks_request_body) return lines.join(" \\\n  ");
  const hasType = detail.request_headers.some(([name]) => name?.toLowerCase() === "content-type");
  if (!hasType) lines.push("-H 'Content-Type:'"); // Else curl would call it a form.
  if (detail.lacks_request_body) {
    return [...lines, `--data-binary @- < ${BODY_FILE}`].join(" \\\n  ");
  }
  // Unlike --data, --data-raw reads no file for "@". A pipe keeps the last line break; $() does not.
  const isPiped = Boolean(body.match(UNSAFE));
  lines.push(isPiped ? "--data-binary @-" : `--data-raw '${body}'`);
  return (isPiped ? `printf '${escaped(body)}' | ` : "") + lines.join(" \\\n  ");
}
