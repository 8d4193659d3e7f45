// Reads a tool's JSON Schema: follows its references, and says where it is not valid.
import { isObject, type Json, objectOf } from "../protocol";

const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];
const MAPS = ["properties", "patternProperties", "$defs", "definitions"];
const LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SHAPES = ["type", "$ref", "enum", "const", "properties", ...LISTS];

export class BadSchema extends Error {}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** An argument may be named `constructor`, which every object inherits. */
export function own<Value>(record: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Whether it says anything of a value's form, and not only of its limits. */
export function isTyped(node: unknown): boolean {
  return isObject(node) && SHAPES.some((keyword) => keyword in node);
}

function resolve(root: Json, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#($|\/)/.test(reference)) return undefined;
  const steps = decodeURIComponent(reference).split("/").slice(1);
  return steps.reduce<unknown>(
    (node, step) => own(Object(node), step.replaceAll("~1", "/").replaceAll("~0", "~")),
    root,
  );
}

/** Throws a `BadSchema` that names the first fault. */
export function checkSchema(root: Json): void {
  const seen = new Set<unknown>();

  function check(node: unknown, place: string): void {
    if (typeof node === "boolean" || seen.has(node)) return;
    if (!isObject(node)) throw new BadSchema(`${place} must be a schema, which is an object`);
    seen.add(node);
    checkKeywords(root, node, place);
    const nests = ["properties", "patternProperties", ...LISTS];
    if (Array.isArray(node.items)) nests.push("items");
    else if ("items" in node) check(node.items, `${place}.items`);
    for (const keyword of nests) {
      for (const [step, inner] of Object.entries(node[keyword] ?? {})) {
        check(inner, `${place}.${keyword}.${step}`);
      }
    }
    if (isObject(node.additionalProperties)) {
      check(node.additionalProperties, `${place}.additionalProperties`);
    }
    if (typeof node.$ref === "string") {
      check(resolve(root, node.$ref), `inputSchema${node.$ref.slice(1).replaceAll("/", ".")}`);
    }
  }

  check(root, "inputSchema");
}

function checkKeywords(root: Json, node: Json, place: string): void {
  const fail = (keyword: string, fault: string): never => {
    throw new BadSchema(`${place}.${keyword} ${fault}`);
  };
  for (const type of [node.type ?? []].flat()) {
    if (!TYPES.includes(type as string))
      fail("type", `is ${JSON.stringify(type)}, not a JSON type`);
  }
  for (const keyword of MAPS) {
    if (keyword in node && !isObject(node[keyword])) fail(keyword, "must be an object");
  }
  for (const keyword of [...LISTS, "required", "enum"]) {
    if (keyword in node && !Array.isArray(node[keyword])) fail(keyword, "must be a list");
  }
  if ("$ref" in node && resolve(root, node.$ref) === undefined) {
    fail("$ref", `leads nowhere in this schema: ${JSON.stringify(node.$ref)}`);
  }
}

/** A schema with its `$ref` and `allOf` folded in. */
export interface Flat {
  node: Json;
  /** The references that led here. One that comes again means that the schema holds itself. */
  references: unknown[];
  /** Each adds a schema to an object, depending on its value. */
  conditions: { when: unknown; holds: unknown; fails?: unknown }[];
}

/** It is exact enough to draw a form. Validation keeps to the original. */
export function flatten(root: Json, given: unknown): Flat {
  const flat: Flat = { node: {}, references: [], conditions: [] };

  function add(part: unknown): void {
    const { $ref, allOf, if: when, then, else: fails, ...keywords } = objectOf(part);
    // A part may be used twice, and an identifier may not.
    const { $id, $anchor, dependencies, dependentSchemas, ...rest } = keywords;
    if ($ref && !flat.references.includes($ref)) {
      flat.references.push($ref);
      add(resolve(root, $ref));
    }
    listOf(allOf).forEach(add);
    flat.node = merged(flat.node, rest);
    if (when !== undefined) flat.conditions.push({ when, holds: then, fails });
    for (const [name, holds] of Object.entries(objectOf(dependentSchemas ?? dependencies))) {
      flat.conditions.push({ when: { required: [name] }, holds });
    }
  }

  add(given);
  return flat;
}

function merged(first: Json, second: Json): Json {
  const both = { ...first, ...second };
  if (first.required) both.required = [...listOf(first.required), ...listOf(second.required)];
  if (first.properties && second.properties) {
    const earlier = objectOf(first.properties);
    const later = Object.entries(objectOf(second.properties)).map(([name, member]) => [
      name,
      Object.hasOwn(earlier, name) ? { allOf: [earlier[name], member] } : member,
    ]);
    both.properties = { ...earlier, ...Object.fromEntries(later) };
  }
  return both;
}
