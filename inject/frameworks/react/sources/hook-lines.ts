// The line of a hook whose library sends the request, so that no stack holds that line.

import { declarationAround } from "../../../sources/frames";
import type { Place, Script } from "../../../sources/script";
import type { Scripts } from "../../../sources/scripts";
import { spellsOut } from "../../../sources/wording";
import { textOf } from "../../common/code-index";
import { type Fiber, nameOf } from "../fiber";
import { codeOf } from "./components";
import { queryKeys } from "./holders";
import { placeOfJsx } from "./jsx";

const SWR_CALL = /\buseSWR\w*\(|\$swr\$.*\]\)\(/;
const MARKS_AS_STALE = /mutate|invalidate/;
const MOST_BUNDLES = 20; // Their names say nothing of what they hold.
const IMPORT = /\bimport\s+([^;"]*?)\s+from\s+"(\/[^"]*)"/g;

type Matches = (generatedLine: string) => boolean;

/** With a shared fetcher, the line to edit is the one that gives the query its key. */
export async function keyLine(fiber: Fiber, key: string, method: string, scripts: Scripts) {
  const code = await codeAround(fiber, scripts);
  if (!code) return null;
  const hasKey: Matches = (line) => line.includes(`${key}"`) && !MARKS_AS_STALE.test(line);
  const isCall: Matches = (line) =>
    SWR_CALL.test(line) && /SWRMutation|\$mutation\$/.test(line) === (method !== "GET");
  const calls = [...code.own(isCall), ...(await code.inHooks(isCall))];
  const isOnlyQuery = new Set(queryKeys(fiber).filter((each) => each.includes("/"))).size === 1;
  return (
    sole(calls.filter((place) => spellsOut(place, key))) ??
    sole(code.own(hasKey)) ??
    sole(await code.inHooks(hasKey)) ??
    (isOnlyQuery ? sole(calls) : null)
  );
}

export async function rtkHookLine(fiber: Fiber, endpoint: string, scripts: Scripts) {
  const hook = new RegExp(`use${endpoint}Query|\\.${endpoint}\\.useQuery`, "i");
  const isCall: Matches = (line) => hook.test(line) && line.includes("(");
  const code = await codeAround(fiber, scripts);
  return code && sole([...code.own(isCall), ...(await code.inHooks(isCall))]);
}

/** Searches the component's own code, and that of the app's hooks that it calls. */
async function codeAround(fiber: Fiber, scripts: Scripts) {
  const text = textOf(codeOf(fiber));
  const script = await scriptWith(text, fiber, scripts);
  if (!script) return null;
  const hooks = new Set<string | undefined>(text.match(/\buse[A-Z][\w$]*/g));
  return {
    own: (matches: Matches) => placesIn(script, text, matches),
    async inHooks(matches: Matches): Promise<Place[]> {
      const imported = [...script.code.matchAll(IMPORT)]
        .filter(([, names = ""]) => names.split(/[^\w$]+/).some((name) => hooks.has(name)))
        .map(([, , path]) => location.origin + path)
        .filter((url) => !scripts.isLibrary(url));
      const modules = await Promise.all(imported.map((url) => scripts.read(url)));
      return [script, ...modules]
        .flatMap((each) => (each ? placesIn(each, each.code, matches) : []))
        .filter((place) => hooks.has(declarationAround(place)));
    },
  };
}

async function scriptWith(text: string, fiber: Fiber, scripts: Scripts): Promise<Script | null> {
  const file = fiber.child && (await placeOfJsx(fiber.child, scripts))?.replace(/:\d+$/, "");
  const hints = ["/_next/", `/${nameOf(fiber)}.`, file?.replace(/.*\//, "/") ?? "/_next/"];
  const named = scripts.urls().filter((url) => hints.some((hint) => url.includes(hint)));
  const likely = named.length ? named : scripts.urls().slice(0, MOST_BUNDLES);
  // Newest first: after an edit, an older version can hold the same text on other lines.
  for (const url of likely.reverse()) {
    const script = await scripts.read(url);
    if (script?.code.includes(text)) return script;
  }
  return null;
}

function placesIn(script: Script, text: string, matches: Matches): Place[] {
  const start = script.code.indexOf(text);
  const lines = [...text.matchAll(/\S.*/g)].filter(([line]) => matches(line));
  return lines.flatMap(({ index }) => script.placeAtOffset(start + index) ?? []);
}

function sole(places: Place[]): Place | null {
  return places.length === 1 ? (places[0] ?? null) : null;
}
