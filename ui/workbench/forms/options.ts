// What a schema lets the user choose among: constants, or the branches of a union.
import { isObject, type Json, objectOf } from "../protocol";
import { type Flat, flatten, isTyped, listOf } from "./schema";
import { isValid } from "./validation";

export interface Option {
  label: string;
  value: unknown;
}

export interface Branch extends Flat {
  /** Unique in its union. A draft names its branch by this, since its place may change. */
  title: string;
  schema: unknown;
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function constantsOf(node: Json): unknown[] | undefined {
  if ("const" in node) return [node.const];
  if (Array.isArray(node.enum)) return node.enum;
  if (node.type === "boolean") return [true, false];
  return node.type === "null" ? [null] : undefined;
}

export function optionsOf(root: Json, node: Json): Option[] | undefined {
  const branches = listOf(node.anyOf ?? node.oneOf).map((branch) => flatten(root, branch).node);
  const isTitled = branches.length > 0 && branches.every((branch) => "const" in branch);
  const values = isTitled ? branches.map((branch) => branch.const) : constantsOf(node);
  const names = isTitled ? branches.map((branch) => branch.title) : listOf(node.enumNames);
  // Without quotes, 1 would look like "1", and an empty string like no choice.
  const areWords = values?.every((value) => typeof value === "string" && value.trim());
  return values?.map((value, at) => ({
    label: String(names[at] ?? (areWords ? value : JSON.stringify(value))),
    value,
  }));
}

/** The schemas of which a value must meet one, each with what they all share. */
function alternatives(root: Json, node: Json, followed: unknown[]): unknown[] {
  const { anyOf, oneOf, title, description, default: usual, ...shared } = node;
  if (optionsOf(root, node)) return [];
  let parts = listOf(anyOf ?? oneOf);
  if (!parts.some(isTyped)) parts = listOf(node.type).map((type) => ({ type }));
  return parts.flatMap((part) => {
    const schema = { allOf: [shared, part] };
    const { node: inner, references } = flatten(root, schema);
    if (references.some((reference) => followed.includes(reference))) return [];
    const nested = alternatives(root, inner, [...followed, ...references]);
    return nested.length > 0 ? nested : [schema];
  });
}

/** The constants by which the branches of a union of objects are told apart. */
function tagsOf(root: Json, node: Json): [string, unknown][] {
  return Object.entries(objectOf(node.properties)).flatMap(([name, member]) => {
    const constants = constantsOf(flatten(root, member).node);
    return constants?.length === 1 ? [[name, constants[0]]] : [];
  });
}

/** Empty for what is no union. */
export function branchesOf(root: Json, union: Json, isOptional: boolean): Branch[] {
  const all = alternatives(root, union, []).map((schema) => {
    const flat = flatten(root, schema);
    const { node } = flat;
    const name = node.title ?? node.const ?? tagsOf(root, node)[0]?.[1] ?? node.type ?? "any";
    return { ...flat, title: String(name), schema };
  });
  const needless = [
    all.some(({ node }) => node.type === "number" && !constantsOf(node)) && "integer",
    isOptional && union.default === null && "null", // Leaving it out says the same.
  ];
  const branches = all.filter(({ node }) => !needless.some((type) => type && type === node.type));
  const withMembers = ({ title, node }: Branch) =>
    node.properties ? `${title} (${Object.keys(objectOf(node.properties)).join(", ")})` : title;
  return distinguished(
    distinguished(branches, withMembers),
    ({ title }, at) => `${title} ${at + 1}`,
  );
}

function distinguished(all: Branch[], longer: (branch: Branch, at: number) => string): Branch[] {
  return all.map((branch, at) => {
    const hasNamesake = all.some((other) => other !== branch && other.title === branch.title);
    return hasNamesake ? { ...branch, title: longer(branch, at) } : branch;
  });
}

function typesOf(value: unknown): string[] {
  if (value === null) return ["null"];
  if (typeof value === "number" || typeof value === "bigint") return ["number", "integer"];
  return [Array.isArray(value) ? "array" : typeof value];
}

/** The branch that a value most likely belongs to. It need not be valid, or complete. */
export function branchFor(root: Json, branches: Branch[], value: unknown): Branch | undefined {
  const members = objectOf(value);
  const possible = branches.filter(({ node }) => {
    const constants = constantsOf(node);
    if (constants) return constants.some((constant) => isSame(constant, value));
    if (node.type && !typesOf(value).includes(String(node.type))) return false;
    if (node.properties && !isObject(value)) return false;
    const tags = tagsOf(root, node).filter(([name]) => Object.hasOwn(members, name));
    return tags.every(([name, tag]) => isSame(tag, members[name]));
  });
  const score = ({ node, schema }: Branch) => {
    const known = Object.keys(objectOf(node.properties));
    const shown = Object.keys(members).filter((name) => !node.properties || known.includes(name));
    // Showing one more member counts for more than being valid without it.
    return 2 * shown.length + Number(isValid(root, schema, value));
  };
  return possible.sort((one, other) => score(other) - score(one))[0];
}
