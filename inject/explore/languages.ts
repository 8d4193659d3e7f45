// A menu of languages, whose items all do the same.
import { nameOf } from "../dom/naming";

const CODES = "ar cs da de el en es fi fr he hi hu id it ja ko nl pl pt ro ru sv th tr uk vi zh";
const FEWEST = 3;
let ownNames: string[] | undefined;

/** Whether most of them name one, in that language. */
export function choosesALanguage(items: Element[]): boolean {
  if (items.length < FEWEST) return false;
  ownNames ??= CODES.split(" ").map(ownNameOf);
  const names = new Set(items.map((each) => nameOf(each).toLowerCase()));
  const found = ownNames.filter((own) => [...names].some((name) => name.includes(own)));
  return found.length >= FEWEST && found.length > names.size / 2;
}

function ownNameOf(code: string): string {
  return (new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code).toLowerCase();
}
