// Tools, resources, templates and prompts, as one kind of thing that the page lists and runs.
import { type Board, type Json, type Kind, type Listed, objectOf, type Runtime } from "./protocol";

export type Section = "tools" | "resources" | "prompts";

export interface Item {
  kind: Kind;
  /** What the server knows it by: a name or a URI. */
  name: string;
  label: string;
  schema: Json;
  definition: Listed;
}

export interface ViewSource {
  runtime: Runtime;
  uri: string;
}

export function keyOf({ kind, name }: Pick<Item, "kind" | "name">): string {
  return `${kind} ${name}`;
}

function textFields(fields: { name: string; description?: string; required?: boolean }[]): Json {
  return {
    type: "object",
    properties: Object.fromEntries(
      fields.map(({ name, description = "" }) => [name, { type: "string", description }]),
    ),
    required: fields.filter((field) => field.required).map((field) => field.name),
  };
}

function item(kind: Kind, name: string, definition: Listed, schema: Json): Item {
  return { kind, name, label: definition.name, schema, definition };
}

export function resourceItem(resource: Listed & { uri: string }): Item {
  return item("resource", resource.uri, resource, textFields([]));
}

export function catalogueOf(lists: Board): Record<Section, Item[]> {
  const templates = (lists.resource_templates?.items ?? []).map((template) => {
    const { variables = [], ...definition } = template;
    const fields = textFields(variables.map((name) => ({ name })));
    return item("template", template.uriTemplate, definition, fields);
  });
  return {
    tools: (lists.tools?.items ?? []).map((tool) =>
      item("tool", tool.name, tool, tool.inputSchema),
    ),
    resources: [...templates, ...(lists.resources?.items ?? []).map(resourceItem)],
    prompts: (lists.prompts?.items ?? []).map((prompt) =>
      item("prompt", prompt.name, prompt, textFields(prompt.arguments ?? [])),
    ),
  };
}

/** Those that have every word of the query, and first those that have them in their name. */
export function search(items: Item[], query: string): Item[] {
  const words = query.toLowerCase().split(/\s+/);
  const has = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = items.filter(({ name, label, definition: { title = "", description = "" } }) =>
    has(`${name} ${label} ${title} ${description}`),
  );
  return found.sort((a, b) => Number(has(b.label)) - Number(has(a.label)));
}

export function viewsOf({ kind, definition: { _meta: meta = {} } }: Item): ViewSource[] {
  const declared = [
    { runtime: "mcp", uri: objectOf(meta.ui).resourceUri ?? meta["ui/resourceUri"] },
    { runtime: "openai", uri: meta["openai/outputTemplate"] },
  ];
  return declared.filter(
    (view): view is ViewSource => kind === "tool" && typeof view.uri === "string",
  );
}

/** Why the SDK would not accept this tool's definition. */
export function refusalOf({ definition }: Item): string | undefined {
  const refusal = definition._meta?.["z1/refused"];
  return typeof refusal === "string" ? refusal : undefined;
}
