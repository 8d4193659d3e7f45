import type { ComponentType } from "preact";
import { useMemo } from "preact/hooks";
import type * as z from "zod";
import type { Edit, Json } from "../model/types";

export interface WidgetProps<Props = Json> {
  props: Props;
  /** Stores the user's edit, which is made on the newest props: another tab may change them. */
  change(edit: Edit<Props>): void;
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
    const changeChecked = (edit: Edit<z.output<Schema>>) =>
      change((newest) => {
        const checked = schema.safeParse(newest).data;
        return checked && edit(checked);
      });
    return <Checked props={data} change={changeChecked} isStill={isStill} />;
  }
  return { kind, description, schema, View };
}
