import type { ComponentType } from "preact";
import { useMemo } from "preact/hooks";
import type * as z from "zod";
import type { Json } from "../model/types";

export interface WidgetProps<Props = Json> {
  props: Props;
  /** Stores the user's edits. */
  change(changes: Partial<Props>): void;
  /** While the canvas is exported, nothing is hidden and no control is shown. */
  isStill: boolean;
}

export interface WidgetKind {
  kind: string;
  description: string;
  schema: z.ZodObject;
  View: ComponentType<WidgetProps>;
}

/** The view gets checked props only: a saved canvas may hold anything. */
export function defineWidget<Schema extends z.ZodObject>(
  kind: string,
  description: string,
  schema: Schema,
  Checked: ComponentType<WidgetProps<z.output<Schema>>>,
): WidgetKind {
  function View({ props, change, isStill }: WidgetProps) {
    const { data } = useMemo(() => schema.safeParse(props), [props]);
    if (!data) return <p class="banner bad">This {kind} widget has data that it cannot show.</p>;
    return <Checked props={data} change={change} isStill={isStill} />;
  }
  return { kind, description, schema, View };
}
