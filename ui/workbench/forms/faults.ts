// What stands in the way of a call, told in terms of the fields that are on the screen.
import type { Json } from "../protocol";
import type { Field } from "./fields";
import { type Fault, faultsOf } from "./validation";

/** The field's schema, with each union narrowed to the branch that is chosen. */
function narrowed(field: Field): Json {
  if (field.kind === "union" && field.chosen) return narrowed(field.chosen.field);
  if (field.kind === "list" && field.items?.length) {
    const prefixItems = field.items.map((item) => narrowed(item.field));
    return { ...field.schema, prefixItems, items: true };
  }
  if (field.kind !== "group") return field.schema;
  const members = field.members.map((member) => [member.name, narrowed(member.field)]);
  const entries = field.entries.map((entry) => [entry.key, narrowed(entry.field)]);
  return { ...field.schema, properties: Object.fromEntries([...entries, ...members]) };
}

/** The server's schema gives the verdict. Its reasons would include those of other branches. */
export function schemaFaults(schema: Json, value: Json, form?: Field): Fault[] {
  try {
    const all = faultsOf(schema, value);
    const shown = form && all.length > 0 ? faultsOf(narrowed(form), value) : [];
    return shown.length > 0 ? shown : all;
  } catch (error) {
    return [{ path: "", message: `The schema cannot be checked: ${(error as Error).message}` }];
  }
}

export function firstOfEachField(faults: Fault[]): Fault[] {
  return faults.filter((fault, index) => faults.findIndex((f) => f.path === fault.path) === index);
}
