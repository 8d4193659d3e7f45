// A menu of languages, whose items all do the same.
import { nameOf } from "../dom/naming";

const CODES = "ar cs da de el en es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh";
const FEWEST = 3;
let ownNames: string[] | undefined;

/** Whether it names one, in that language, as some of its neighbours do. */
export function choosesALanguage(item: Element, neighbours: Element[]): boolean {
  if (neighbours.length < FEWEST || !languageOf(item)) return false;
  return new Set(neighbours.map(languageOf).filter(Boolean)).size >= FEWEST;
}

function languageOf(item: Element): string | undefined {
  ownNames ??= CODES.split(" ").map(ownNameOf);
  const name = nameOf(item).toLowerCase();
  return ownNames.find((each) => name.includes(each));
}

function ownNameOf(code: string): string {
  return (new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code).toLowerCase();
}
