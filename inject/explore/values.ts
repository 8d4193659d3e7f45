// A value that a field takes, going by its type, its constraints and its name.
import RandExp from "randexp";
import { nameOf } from "../dom/naming";
import { lineage } from "../dom/tree";
import { attempt } from "../patch";

export type TextField = HTMLInputElement | HTMLTextAreaElement;

const PASSWORD = "Zinnia-7-Quartz!";
const OLD_PASSWORD = "Juniper-3-Basalt!";
const WORDS = ["Zinnia", "Quartz", "Juniper", "Basalt", "Marigold", "Obsidian", "Tamarind"];
const LEVELS_TO_A_DIALOG = 5;
const DATE_PICKERS = "[class*=datepicker i], [class*=date-picker], .ant-picker";
const DAY_MS = 86_400_000;
/** Tried on its type, autocomplete, input mode, name and label. A wrong guess is only refused. */
const BY_HINT: [RegExp, string][] = [
  [/e-?mail|correo|courriel/, "zinnia@example.com"],
  [/\btel\b|phone|mobile|telefon/, "2025550142"],
  [/url|website|homepage|\blink\b|image|avatar/, "https://example.com/zinnia"],
  [/postal|\bzip|\bplz\b/, "12345"],
  [/cc-number|card.?n/, "4242424242424242"],
  [/cc-exp|expir/, "12/39"],
  [/cc-csc|cv[cv]/, "123"],
  [/one-time-code|\botp\b/, "123456"],
  [/routing|account.?n/, "123456789"],
  [/user.?name|slug|handle/, "zinnia42"],
  [/numeric|decimal|amount|price|quantity|\bqty\b|\bage\b/, "42"],
];

/** `place` is the field's place in its form, so that no two get the same word. */
export function valueFor(field: TextField, place: number): string {
  if (field instanceof HTMLInputElement) {
    if (field.type === "password") return isTheOldPassword(field) ? OLD_PASSWORD : PASSWORD;
    if (field.type === "color") return "#336699";
    if (/number|range|date|time|month|week/.test(field.type)) return steppedValue(field, place);
  }
  const demanded = phraseToConfirm(field);
  if (demanded) return demanded;
  const hints = hintsOf(field);
  const date = typedDate(field, place);
  if (date) return date;
  const word = WORDS[place % WORDS.length] ?? "";
  const prose = field.localName === "textarea" ? `${word} grows well in the sun` : `${word} Grove`;
  const hinted = BY_HINT.find(([hint]) => hint.test(hints))?.[1];
  const pattern = field.getAttribute("pattern");
  const usual = [hinted ?? prose, word, word.toLowerCase()].map((each) => fitted(each, field));
  if (!pattern) return usual[0] ?? "";
  const fits = (value: string) => attempt(() => RegExp(`^(?:${pattern})$`, "u").test(value));
  return (
    [...usual, field.placeholder].find((e) => e && fits(e)) ?? matching(pattern, field.minLength)
  );
}

/** Going by what the app has said of the old one. */
export function valueAfter(message: string, old: string): string | undefined {
  const said = message.toLowerCase();
  const example = /(?:e\.g\.|for example|such as|like|z\. ?b\.)[,:]? ["“']?([^\s"”')]+)/i.exec(
    message,
  );
  if (example) return example[1]?.replace(/[.,]$/, "");
  const pattern = /\/(\^.+\$)\//.exec(message)?.[1];
  if (pattern) return matching(pattern);
  const [first, second] = (said.match(/\d+/g) ?? []).map(Number);
  const isAtMost = /at most|max|no more|exceed|or (less|fewer)|too (long|big)|<|höchstens/.test(
    said,
  );
  if (first !== undefined && first < 2000) {
    if (/digit|ziffer|chiffre/.test(said)) {
      const start = /(?:start|begin)\w* with ["“']?(\+?\d+)/.exec(said)?.[1];
      const digits = start && /(\d+)[ -]digit/.exec(said)?.[1];
      return (start ?? "").padEnd(Number(digits ?? first), "1234567890");
    }
    if (/char|letter|long|length|zeichen|caract/.test(said)) {
      const length = isAtMost && second === undefined ? first : Math.max(first, 1);
      return old
        .padEnd(length, /\s/.test(old) ? " in the sun" : "a")
        .slice(0, length)
        .replace(/ $/, "s");
    }
    const isStrict = /greater|more than|above|over|less than|below|under|[<>](?!=)/.test(said);
    const step = /less than|below|under|</.test(said) ? -1 : 1;
    return String(first + (isStrict && !/equal|no more/.test(said) ? step : 0));
  }
  if (/upper|capital|special|symbol/.test(said)) return PASSWORD;
  if (/space|lower|alphanum|only .*letters|letters .*only/.test(said)) return "zinnia";
  if (/number|numeric|integer|zahl/.test(said) && !/phone|card/.test(said)) return "42";
  return BY_HINT.find(([hint]) => hint.test(said))?.[1];
}

/** The name of a file that the field takes. */
export function sampleFileFor(field: Element): string {
  const accepted = field.getAttribute("accept") ?? "";
  const named = /\b(png|csv|json|pdf|txt)\b/.exec(accepted)?.[1];
  if (/image/.test(accepted) && !named) return "zinnia.png";
  const other =
    /(?:^|[\s,])\.([\w.]+)/.exec(accepted) ?? /\/(?!plain)(\w+)\s*(?:,|$)/.exec(accepted);
  // Where any file may be chosen, a picture suits most often.
  return `zinnia.${named ?? other?.[1] ?? (accepted ? "txt" : "png")}`;
}

/** As in `Type "Ferns" to confirm`, near a field that has no other beside it. */
function phraseToConfirm(field: TextField): string | undefined {
  const isAlone = (box: Element) => box.querySelectorAll("input:not([type=hidden])").length === 1;
  const box = lineage(field).slice(1, LEVELS_TO_A_DIALOG).filter(isAlone).at(-1);
  for (const each of box?.querySelectorAll("p, label") ?? []) {
    const text = each.textContent ?? "";
    if (!(/\b(type|enter)\b/i.test(text) && /confirm/i.test(text))) continue;
    if (/\b(code|sent)\b/i.test(text)) continue; // Then it names where that has gone.
    const set = [...each.querySelectorAll("b, strong, code, kbd, em, span")].at(-1)?.textContent;
    const phrase = /["“']([^"”']+)["”'](?!\w)/.exec(text)?.[1] ?? set;
    if (phrase && /\p{L}/u.test(phrase)) return phrase.trim();
  }
}

/** A new one may have to differ from it. `autocomplete` says "current" on many a sign-up too. */
function isTheOldPassword(field: HTMLInputElement): boolean {
  return /(?<![a-z])(old|current|existing)/i.test(`${field.name} ${nameOf(field)}`);
}

function hintsOf(field: TextField): string {
  const { type, autocomplete, inputMode, name, id, placeholder } = field;
  return [type, autocomplete, inputMode, name, id, nameOf(field), placeholder]
    .join(" ")
    .replace(/_/g, " ")
    .toLowerCase();
}

function fitted(value: string, { minLength, maxLength }: TextField): string {
  return value.padEnd(minLength, "a").slice(0, maxLength < 0 ? undefined : maxLength);
}

/** The same one on every load. */
function matching(pattern: string, minLength = 0): string {
  const generator = attempt(() => new RandExp(pattern));
  if (!generator) return "";
  generator.max = Math.max(minLength, 4);
  generator.randInt = (_, most) => most;
  return generator.gen();
}

export function opensACalendar(field: Element): boolean {
  return Boolean(field.closest(DATE_PICKERS));
}

/** For a text field that takes one, in the format of its placeholder if that gives any. */
function typedDate(field: TextField, place: number): string | undefined {
  const format = /^(?=.*dd)(?=.*mm)[dmy]+\W[dmy]+\W[dmy]+$/i.exec(field.placeholder)?.[0];
  if (field.localName !== "input" || !(format || opensACalendar(field))) return;
  const [y, m, d] = new Date(dayFor(field, place)).toISOString().split(/[-T]/);
  return (format ?? "yyyy-mm-dd")
    .replace(/y+/i, y ?? "")
    .replace(/mm/i, m ?? "")
    .replace(/dd/i, d ?? "");
}

/** Later dates suit a range's end. */
function dayFor(field: TextField, place: number): number {
  const isPast = /birth|bday|\bdob\b|geburt/.test(hintsOf(field));
  const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
  return isPast ? Date.UTC(1990, 0, 15) : today + (7 + place) * DAY_MS;
}

/** The browser knows the field's bounds and its step. */
function steppedValue(field: HTMLInputElement, place: number): string {
  const spare = field.cloneNode() as HTMLInputElement;
  const day = dayFor(field, place);
  if (/number|range/.test(field.type)) spare.value = "42";
  else if (field.type === "time") spare.value = `${String(9 + (place % 12)).padStart(2, "0")}:30`;
  else if (field.type === "month") spare.valueAsDate = new Date(day);
  else spare.valueAsNumber = day;
  if (spare.validity.rangeUnderflow) spare.value = spare.min;
  if (spare.validity.rangeOverflow) spare.value = spare.max;
  if (spare.validity.stepMismatch) spare.stepDown();
  return spare.value;
}
