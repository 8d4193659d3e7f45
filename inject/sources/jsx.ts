import type { Fiber } from "../react/fiber";
import { mapFrame } from "./frames";
import { isLibraryFile, placeText } from "./script";
import type { Scripts } from "./scripts";
import { parseStack } from "./stack";

const MAKES_ELEMENTS = /(^|\.)(jsxs?|jsxDEV|createElement|cloneElement|fakeJSXCallSite)\b/;

/** Null where a library wrote it, and in a production build. */
export async function placeOfJsx(fiber: Fiber, scripts: Scripts): Promise<string | null> {
  const { _debugSource, _debugStack } = fiber;
  if (_debugSource) {
    const file = await scripts.projectFile(_debugSource.fileName);
    return file && !isLibraryFile(file) ? `${file}:${_debugSource.lineNumber}` : null;
  }
  const writer = parseStack(_debugStack?.stack ?? "").find(
    (frame) => !MAKES_ELEMENTS.test(frame.name),
  );
  const frame = writer && (await mapFrame(writer, 0, scripts));
  return typeof frame === "object" ? placeText(frame) : null;
}
