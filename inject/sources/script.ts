// One script as the browser ran it, and the way back from it to the files that were written.
import {
  FlattenMap,
  isIgnored,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  sourceContentFor,
  type TraceMap,
  traceSegment,
} from "@jridgewell/trace-mapping";
import type { ScriptSource } from "../protocol.gen";

const LIBRARY = /node_modules|[./-](min|vendor)\.js|\/(vendor|vite\/deps)\//;
// A server-rendered app serves these from its own static folder.
const WELL_KNOWN =
  /(^|\/)(htmx|jquery|turbo|alpine|unpoly|_hyperscript)([.-][\d.]+|[.-]es\w+)*\.js/;
const VERSIONED = /\w[@.-]v?\d+\.\d+\.\d+[^/]*\.js|\w@\d[\d.]*\//;
/** Only code that is published needs to load under every module system. */
const UNIVERSAL_MODULE = /^[\s\S]{0,2000}\bdefine\.amd\b/;
const GENERATED = /^(\/_nuxt)?\/@(vite|react-refresh|id)\b|(^|\/)\.(svelte-kit|nuxt)\//;
const LONGEST_WRITTEN_LINE = 2000;

/** A line of one of the app's own files. */
export interface Place {
  file: string;
  line: number;
  /** All the file's lines; none if the map leaves them out. */
  lines: string[];
}

export function placeText(place: Place): string {
  return `${place.file}:${place.line}`;
}

export function isLibraryFile(path: string): boolean {
  return [LIBRARY, WELL_KNOWN, VERSIONED, GENERATED].some((each) => each.test(path));
}

export class Script {
  readonly code: string;
  readonly #map: TraceMap | undefined;
  readonly #file: string;
  readonly #lineStarts = [0];
  readonly #lines = new Map<string, string[]>();

  constructor(source: ScriptSource) {
    this.code = source.code;
    this.#file = source.file;
    this.#map = source.map ? FlattenMap(source.map) : undefined;
    for (const { index } of this.code.matchAll(/\n/g)) this.#lineStarts.push(index + 1);
  }

  offsetOf(line: number, column: number): number {
    return (this.#lineStarts[line - 1] ?? this.code.length) + column;
  }

  /** Null for a library's code, and for code that a tool added. */
  placeAt(line: number, column: number): Place | null {
    if (!this.#map) {
      const isPublished = this.#isMinified(line) || UNIVERSAL_MODULE.test(this.code);
      return isPublished ? null : this.#place(this.#file, line);
    }
    const before = originalPositionFor(this.#map, { line, column });
    const found = before.source
      ? before
      : originalPositionFor(this.#map, { line, column, bias: LEAST_UPPER_BOUND });
    return found.source ? this.#place(found.source, found.line) : null;
  }

  placeAtOffset(offset: number): Place | null {
    const index = this.#lineStarts.findLastIndex((start) => start <= offset);
    return this.placeAt(index + 1, offset - (this.#lineStarts[index] ?? 0));
  }

  /** Whether the map has an entry on this line, and does not only run on from an earlier one. */
  mapsLineAt(offset: number): boolean {
    const index = this.#lineStarts.findLastIndex((start) => start <= offset);
    return Boolean(this.#map && traceSegment(this.#map, index, this.code.length));
  }

  /** Not so for the code that a dev server adds to each module. */
  mapsOrIsPlainAt(offset: number): boolean {
    return !this.#map || this.mapsLineAt(offset);
  }

  /** Whether one of the files in the script is a library's, by its path or the map's own word. */
  ignores(file: string): boolean {
    return isLibraryFile(file) || Boolean(this.#map && isIgnored(this.#map, file));
  }

  /** Whether a function with this text is written around the offset. */
  encloses(text: string, offset: number): boolean {
    const around = this.code.slice(Math.max(0, offset - text.length + 1), offset + text.length);
    return around.includes(text);
  }

  #isMinified(line: number): boolean {
    return this.offsetOf(line + 1, 0) - this.offsetOf(line, 0) > LONGEST_WRITTEN_LINE;
  }

  #place(file: string, line: number): Place | null {
    if (this.ignores(file)) return null;
    return { file, line, lines: this.linesOf(file) };
  }

  linesOf(file: string): string[] {
    let lines = this.#lines.get(file);
    if (!lines) {
      lines = (this.#map ? sourceContentFor(this.#map, file) : this.code)?.split("\n") ?? [];
      this.#lines.set(file, lines);
    }
    return lines;
  }
}
