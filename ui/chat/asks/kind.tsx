import type { ComponentChildren, ComponentType } from "preact";
import type * as z from "zod";
import type { Json } from "../model/types";

export interface AskProps<Props = Json> {
  props: Props;
  /** What the user has answered, if anything. */
  given?: Json;
  answer(value: Json): void;
}

/** A frontend tool that is drawn inside the conversation. */
export interface Ask {
  name: string;
  description: string;
  schema: z.ZodObject;
  View: ComponentType<AskProps>;
}

export function defineAsk<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  Checked: ComponentType<AskProps<z.output<Schema>>>,
): Ask {
  const View = (all: AskProps) => <Checked {...all} props={schema.parse(all.props)} />;
  return { name, description, schema, View };
}

export function Submit(props: { onSubmit(data: FormData): void; children: ComponentChildren }) {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit(new FormData(event.currentTarget));
      }}
    >
      {props.children}
    </form>
  );
}
