import * as z from "zod";
import { defineWidget } from "./kind";

const item = z.object({ key: z.string(), value: z.union([z.string(), z.number(), z.boolean()]) });

export const keyValues = defineWidget(
  "key_values",
  "a grid of named figures or facts.",
  z.object({ items: z.array(item).max(200) }),
  ({ props }) => (
    <dl class="key-values">
      {props.items.map(({ key, value }) => (
        <div>
          <dt>{key}</dt>
          <dd>{String(value)}</dd>
        </div>
      ))}
    </dl>
  ),
);
