// An interpreting validator: a compiling one would run a server's schema as code in this page.
import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { type Json, plain } from "../protocol";

export interface Fault {
  /** The field's steps, joined by dots. */
  path: string;
  message: string;
}

// These say only that something inside is wrong.
const SUMMARIES = /^(properties|patternProperties|items|prefixItems|allOf|\$ref|if|\w+Properties)$/;

function faultOf({ instanceLocation, keyword, error }: OutputUnit): Fault {
  const steps = instanceLocation.split("/").slice(1);
  const path = steps.map((step) => decodeURI(step).replaceAll("~1", "/").replaceAll("~0", "~"));
  const missing = error.match(/required property "(.*)"\.$/s)?.[1];
  if (missing !== undefined) return { path: [...path, missing].join("."), message: "Required." };
  const message = error
    .replace(/^Instance type "\w+" is invalid\. /, "")
    .replace(/^Instance/, "The value")
    .replace("False boolean schema.", "Not allowed here.");
  const isUnion = keyword === "anyOf" || keyword === "oneOf";
  return { path: path.join("."), message: isUnion ? "Matches none of its options." : message };
}

export function faultsOf(schema: Json, value: Json): Fault[] {
  const { errors } = new Validator(plain(schema), "2020-12", false).validate(plain(value));
  const units = errors.filter(
    (unit) => !SUMMARIES.test(unit.keyword) || /^m(in|ax)Properties$/.test(unit.keyword),
  );
  // A field that is declared but invalid is also reported as not allowed.
  const isEcho = (unit: OutputUnit) =>
    unit.keyword === "false" &&
    units.some(
      (other) =>
        other.keyword !== "false" &&
        `${other.instanceLocation}/`.startsWith(`${unit.instanceLocation}/`),
    );
  // Of a union, only the branches of the value's own type have anything to say.
  const telling = units.filter((unit) => !isEcho(unit) && !isOtherBranch(unit, units));
  const explained = (union: OutputUnit) =>
    telling.some((unit) => unit.keywordLocation.startsWith(`${union.keywordLocation}/`));
  return telling.filter((unit) => !explained(unit)).map(faultOf);
}

function isOtherBranch(unit: OutputUnit, units: OutputUnit[]): boolean {
  return units.some((other) => {
    const branch = other.keywordLocation.match(
      /^(.*\/(?:anyOf|oneOf)\/\d+\/)(?:\$ref\/)?(?:type|properties\/[^/]+\/const)$/,
    )?.[1];
    return branch !== undefined && unit.keywordLocation.startsWith(branch);
  });
}

/** Whether a value meets one part of the schema `root`. */
export function isValid(root: Json, part: unknown, value: unknown): boolean {
  const { $defs, definitions } = root;
  try {
    const schema = plain({ allOf: [part], $defs, definitions }) as Json;
    return new Validator(schema, "2020-12").validate(plain(value)).valid;
  } catch {
    return false; // `faultsOf` meets any fault of the schema too, and the page reports that.
  }
}
