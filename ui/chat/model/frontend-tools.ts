// The tools that the page declares to the agent. Each schema both describes and checks.

import type { Tool, ToolCall } from "@ag-ui/client";
import * as z from "zod";
import { asks } from "../asks";
import { steps } from "../asks/steps";
import { widgets } from "../widgets";
import { type Canvas, UNREAD_EDITS } from "./canvas";
import { parseArguments } from "./numbers";

export interface Result {
  content: string;
  error?: string;
}

interface FrontendTool {
  name: string;
  description: string;
  schema: z.ZodObject;
  /** Absent where the user answers. */
  run?(input: { id?: string }, canvas: Canvas, call: string): string;
}

const placement = {
  title: z.string().optional(),
  id: z.string().optional().describe("Use an id again to replace that widget"),
};

const tools: FrontendTool[] = [
  ...widgets.map(
    ({ kind, description, schema }): FrontendTool => ({
      name: `show_${kind}`,
      description: `Put on the canvas beside the chat: ${description}`,
      schema: schema.safeExtend(placement),
      run(props, canvas, call) {
        const id = props.id ?? call;
        return canvas.changeForClaude(call, (all) => {
          const place = all.findIndex((widget) => widget.id === id);
          const widgets = all.toSpliced(place < 0 ? all.length : place, 1, { id, kind, props });
          return [widgets, `Shown on the canvas with id ${id}.`];
        });
      },
    }),
  ),
  {
    name: "read_canvas",
    description: "Read the widgets on the canvas, with the user's edits.",
    schema: z.object({}),
    run: (_, canvas, call) => canvas.readForClaude(call),
  },
  {
    name: "clear_canvas",
    description: "Remove one widget from the canvas, or all of them.",
    schema: z.object({ id: z.string().optional() }),
    run: ({ id }, canvas, call) =>
      canvas.changeForClaude(call, (all) => {
        const widgets = id === undefined ? [] : all.filter((widget) => widget.id !== id);
        return [widgets, `Widgets removed: ${all.length - widgets.length}.`];
      }),
  },
  { ...steps, run: () => "Shown." },
  ...asks,
];

export const declarations: Tool[] = tools.map(({ name, description, schema }) => ({
  name,
  description,
  parameters: z.toJSONSchema(schema, { io: "input" }),
}));

/** Undefined where the user must answer. */
export function automaticResult({ id, function: call }: ToolCall, canvas: Canvas) {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return refusal(`This page has no tool ${call.name}.`);
  const input = tool.schema.safeParse(parsedInput(call.arguments));
  if (!input.success) return refusal(z.prettifyError(input.error));
  const content = tool.run?.(input.data, canvas, id);
  if (content === undefined) return;
  return content === UNREAD_EDITS ? refusal(content) : { content };
}

/** Undefined while the arguments are still streaming. */
export function parsedInput(
  text: string,
  parse = parseArguments,
): Record<string, unknown> | undefined {
  try {
    const input = parse(text) as Record<string, unknown>;
    return input && typeof input === "object" && !Array.isArray(input) ? input : undefined;
  } catch {
    return undefined;
  }
}

function refusal(error: string): Result {
  return { content: error, error };
}
