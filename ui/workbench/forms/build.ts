// Builds a form's fields from a schema and a draft. What the schema has no place for stays behind.
import { isObject, type Json, objectOf } from "../protocol";
import { contentOf, type Input, LEFT_OUT } from "./drafts";
import { type Box, type Control, type Field, type Group, type Need, read } from "./fields";
import { type Branch, branchesOf, branchFor, isSame, type Option, optionsOf } from "./options";
import { flatten, isTyped, listOf, own } from "./schema";
import { isValid } from "./validation";

const MAX_FIRST_ITEMS = 20;

interface Place {
  root: Json;
  need: Need;
  /** The references that were followed on the way here. */
  above: unknown[];
  /** The arguments as a whole are an object, with or without members. */
  isTop?: boolean;
  /** The user has chosen this branch of a union, so it is to have a value. */
  isChosen?: boolean;
}

interface Builder {
  /** The control with this input in it, or undefined if it cannot show that. */
  fit: (input: Input) => Control | undefined;
  /** The control as it is with nothing in it. */
  blank: () => Control;
}

export function formOf(root: Json, draft: Input): Field {
  return fieldOf(root, draft, { root, need: "required", above: [], isTop: true });
}

function fieldOf(schema: unknown, input: Input, outer: Place): Field {
  const { root, need } = outer;
  const { node, references, conditions } = flatten(root, schema);
  const place = { ...outer, above: [...outer.above, ...references] };
  const branches = branchesOf(root, node, need === "optional");
  const [only] = branches;
  if (only && branches.length === 1) {
    const { description, default: usual } = node;
    const described = Object.entries({ description, default: usual });
    const kept = Object.fromEntries(described.filter(([, said]) => said !== undefined));
    return fieldOf({ allOf: [only.schema, kept] }, input, place);
  }

  const opens =
    place.isChosen || input.isAdded || (need !== "optional" && !repeats(references, outer));
  const { fit, blank } =
    branches.length > 0 ? union(branches, place, opens) : plain(node, place, opens);
  const hasDefault = !input.isLeftOut && !(need === "optional" && node.default === null);
  const control = fit(input) ?? (hasDefault ? fit({ value: node.default }) : undefined) ?? blank();

  if (control.kind === "group" && conditions.length > 0) {
    const { value } = read(control);
    const added = conditions.map(({ when, holds, fails }) =>
      isValid(root, when, value) ? holds : fails,
    );
    return fieldOf({ allOf: [node, ...added] }, input, { ...place, isChosen: true });
  }
  return { ...control, schema: node, need };
}

/** A schema that holds itself would open without end, so there it waits for the user. */
function repeats(references: unknown[], { above }: Place): boolean {
  return references.some((reference) => above.includes(reference));
}

function plain(node: Json, place: Place, opens: boolean): Builder {
  const options = optionsOf(place.root, node);
  if (place.isTop) return group(node, place, true);
  if (options) return select(options, opens);
  if (node.type === "string") return box("string", place.need);
  if (node.type === "number" || node.type === "integer") return box("number", place.need);
  if (node.items || node.prefixItems) return list(node, place, opens);
  const hasMembers = Object.keys(objectOf(node.properties)).length > 0;
  return hasMembers || isMap(node) ? group(node, place, opens) : box("json", place.need);
}

function box(kind: Box["kind"], need: Need): Builder {
  const blank = (): Box => ({ kind, text: kind === "string" && need === "item" ? "" : undefined });
  const fit: Builder["fit"] = ({ typed, value }) => {
    if (typed !== undefined) return typed ? { kind, text: typed } : blank();
    if (value === undefined) return;
    if (kind === "json") return { kind, text: JSON.stringify(value) };
    return typeof value === "object" ? undefined : { kind, text: String(value) };
  };
  return { fit, blank };
}

function select(options: Option[], opens: boolean): Builder {
  const constant = opens && options.length === 1 ? options[0] : undefined;
  return {
    fit: ({ value }) => {
      const chosen = options.find((option) => isSame(option.value, value));
      return chosen && { kind: "select", options, chosen };
    },
    blank: () => ({ kind: "select", options, chosen: constant }),
  };
}

function union(branches: Branch[], place: Place, opens: boolean): Builder {
  const titles = branches.map((branch) => branch.title);
  const on = ({ title, schema }: Branch, input: Input): Control => {
    const field = fieldOf(schema, input, { ...place, isChosen: true });
    return { kind: "union", titles, chosen: { title, field } };
  };
  return {
    fit: (input) => {
      const content = contentOf(input);
      const branch =
        branches.find(({ title }) => title === input.branch) ??
        (content === undefined ? undefined : branchFor(place.root, branches, content));
      return branch && on(branch, input);
    },
    blank: () => {
      const [first] = branches;
      const isEndless = branches.some(({ references }) => repeats(references, place));
      if (first && opens && !isEndless) return on(first, {});
      // An empty box sends nothing, so it can be ready for typing.
      const isBox = ["string", "number", "integer"].includes(String(first?.node.type));
      if (first && isBox && !optionsOf(place.root, first.node)) return on(first, LEFT_OUT);
      return { kind: "union", titles, chosen: undefined };
    },
  };
}

function within({ root, above }: Place, need: Need): Place {
  return { root, need, above };
}

function list(node: Json, place: Place, opens: boolean): Builder {
  const tuple = listOf(node.prefixItems ?? node.items);
  const rest = Array.isArray(node.items) ? node.additionalItems : node.items;
  const grows = tuple.length === 0 || isTyped(rest);
  const options = optionsOf(place.root, flatten(place.root, rest).node);
  if (options && node.uniqueItems && tuple.length === 0) return checks(options, opens);

  const holding = (inputs: Input[]): Control => {
    const length = Math.max(tuple.length, grows ? inputs.length : 0);
    const items = Array.from({ length }, (_, at) => {
      const input = inputs[at] ?? {};
      return { input, field: fieldOf(tuple[at] ?? rest, input, within(place, "item")) };
    });
    const canAdd = grows && length < Number(node.maxItems ?? Infinity);
    return { kind: "list", items, fixed: tuple.length, canAdd };
  };
  return {
    fit: ({ items, value }) => {
      const inputs = Array.isArray(value) ? value.map((item) => ({ value: item })) : items;
      return inputs && holding(inputs);
    },
    blank: () => {
      const least = Math.min(Number(node.minItems ?? 0), MAX_FIRST_ITEMS);
      if (opens) return holding(Array.from({ length: least }, () => ({})));
      if (tuple.length > 0) return { kind: "closed" };
      return { kind: "list", items: undefined, fixed: 0, canAdd: true };
    },
  };
}

function checks(options: Option[], opens: boolean): Builder {
  return {
    fit: (input) => {
      const values = contentOf(input);
      if (!Array.isArray(values)) return;
      const chosen = options.filter((option) => values.some((v) => isSame(v, option.value)));
      return { kind: "checks", options, chosen };
    },
    blank: () => ({ kind: "checks", options, chosen: opens ? [] : undefined }),
  };
}

function isMap(node: Json): boolean {
  return isObject(node.patternProperties) || isTyped(node.additionalProperties);
}

function entrySchema(node: Json, key: string): unknown {
  const patterns = Object.entries(objectOf(node.patternProperties));
  const matching = patterns.find(([pattern]) => new RegExp(pattern, "u").test(key));
  if (matching) return matching[1];
  return isTyped(node.additionalProperties) ? node.additionalProperties : patterns[0]?.[1];
}

function group(node: Json, place: Place, opens: boolean): Builder {
  const properties = objectOf(node.properties);
  const required = listOf(node.required);

  const holding = (inputOf: (name: string) => Input, given: Input["entries"] = []): Group => {
    const members = Object.entries(properties).map(([name, schema]) => {
      const input = inputOf(name);
      const need = required.includes(name) ? "required" : "optional";
      return { name, input, field: fieldOf(schema, input, within(place, need)) };
    });
    const entries = (isMap(node) ? given : []).map(({ key, input }) => {
      return { key, input, field: fieldOf(entrySchema(node, key), input, within(place, "item")) };
    });
    const canAdd = isMap(node) && entries.length < Number(node.maxProperties ?? Infinity);
    return { kind: "group", members, entries, canAdd };
  };
  return {
    fit: ({ members, entries, value }) => {
      if (members) return holding((name) => own(members, name) ?? {}, entries);
      if (!isObject(value)) return;
      const others = Object.keys(value).filter((key) => !Object.hasOwn(properties, key));
      return holding(
        (name) => (Object.hasOwn(value, name) ? { value: value[name] } : LEFT_OUT),
        others.map((key) => ({ key, input: { value: value[key] } })),
      );
    },
    blank: () => (opens ? holding(() => ({})) : { kind: "closed" }),
  };
}
