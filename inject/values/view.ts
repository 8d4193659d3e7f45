// A value as an agent reads it: as much as fits, cut evenly so that no key starves the next.
import { type Json, toJson } from "./to-json";

export const LONGEST_TEXT = 2000;
const DETAIL = [
  { depth: 20, items: 500, keys: 500, text: LONGEST_TEXT },
  { depth: 8, items: 50, keys: 100, text: 300 },
  { depth: 6, items: 10, keys: 50, text: 200 },
  { depth: 5, items: 3, keys: 30, text: 100 },
  { depth: 3, items: 2, keys: 20, text: 80 },
  { depth: 2, items: 2, keys: 20, text: 80 },
  { depth: 1, items: 2, keys: 50, text: 60 },
];

export function view(value: unknown, budget: number): Json {
  let json: Json = null;
  for (const detail of DETAIL) {
    json = toJson(value, { ...detail, budget: budget * 2, getters: true, mapsAsObjects: true });
    if (JSON.stringify(json).length <= budget) break;
  }
  return json;
}
