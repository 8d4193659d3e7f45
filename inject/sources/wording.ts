// What the text of the app's source says about a request.
import { type Fiber, nameOf } from "../react/fiber";
import { codeOf, textOf } from "./components";
import { type Frame, lineOf } from "./frames";
import { placeOfJsx } from "./jsx";
import type { Place } from "./script";
import type { Scripts } from "./scripts";

const MAX_CALL_LINES = 3;

/** Whether the call at this place spells out a part of the URL's path. */
export function namesUrl(place: Place, url: URL): boolean {
  const continues = /[({,]\s*$/.test(lineOf(place));
  const call = place.lines.slice(place.line - 1, place.line - 1 + (continues ? MAX_CALL_LINES : 1));
  const segments = url.pathname.split("/").filter((segment) => !/^(api|v?\d*)$/.test(segment));
  const literals = call.join(" ").match(/"[^"]*"|'[^']*'|`[^`]*`/g) ?? [];
  return literals.some((literal) =>
    literal.split(/["'`/?}$]/).some((piece) => segments.includes(piece)),
  );
}

/** Whether the frame's function only passes on what it was given, as an API wrapper does. */
export function passesOnItsParameter(frame: Frame): boolean {
  const indent = (line: string) => line.search(/\S/);
  const call = lineOf(frame);
  const given = [call.slice(call.indexOf("(")), frame.lines[frame.line] ?? ""];
  const used = given.slice(0, /[({]\s*$/.test(call) ? 2 : 1).join();
  let depth = indent(call) + 1;
  for (const line of frame.lines.slice(0, frame.line).reverse()) {
    if (indent(line) < 0 || indent(line) >= depth) continue;
    depth = indent(line);
    const head =
      /(?:function\b[^(]*|^\s*(?:async )?(?!if|for|while)\w+)\((.*)\).*\{$|\(([^()]*)\)[^()]*=>/;
    const [, declared, arrow] = head.exec(line.trimEnd()) ?? [];
    const first = /[\w$]+/.exec(declared ?? arrow ?? "")?.[0];
    if (first && used.split(/[^\w$]+/).includes(first)) return true;
  }
  return false;
}

/** The one line in the component's own code that matches. */
export async function soleLineIn(
  fiber: Fiber,
  matches: (generatedLine: string) => boolean,
  scripts: Scripts,
): Promise<Place | null> {
  const text = textOf(codeOf(fiber));
  const [line, ...others] = [...text.matchAll(/\S.*/g)].filter(([each]) => matches(each));
  if (!line || others.length) return null;
  const file = fiber.child && (await placeOfJsx(fiber.child, scripts))?.replace(/:\d+$/, "");
  const hints = ["/_next/", `/${nameOf(fiber)}.`, file?.replace(/.*\//, "/") ?? "/_next/"];
  const likely = scripts.urls().filter((url) => hints.some((hint) => url.includes(hint)));
  // Newest first: after an edit, an older version can hold the same text on other lines.
  for (const url of likely.reverse()) {
    const script = await scripts.read(url);
    const start = script?.code.indexOf(text) ?? -1;
    if (script && start >= 0) return script.placeAtOffset(start + line.index);
  }
  return null;
}
