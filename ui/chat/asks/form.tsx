import * as z from "zod";
import { asTyped } from "../model/numbers";
import { defineAsk, Submit } from "./kind";

const field = z.object({
  name: z.string(),
  label: z.string(),
  type: z.enum(["text", "textarea", "number", "date", "checkbox", "select"]).default("text"),
  options: z.array(z.string()).optional().describe("For select"),
  value: z.union([z.string(), z.number(), z.boolean()]).optional(),
  required: z.boolean().optional(),
});
type Field = z.output<typeof field>;

function Input({
  field: { name, type, options, required },
  value,
}: {
  field: Field;
  value: unknown;
}) {
  const shared = { name, required };
  const defaultValue = String(value ?? "");
  if (type === "checkbox") return <input {...shared} type={type} defaultChecked={value === true} />;
  if (type === "textarea") return <textarea {...shared} rows={3} defaultValue={defaultValue} />;
  if (type === "number")
    return <input {...shared} type={type} step="any" defaultValue={defaultValue} />;
  if (type === "date") return <input {...shared} type={type} defaultValue={defaultValue} />;
  if (type === "text") return <input {...shared} defaultValue={defaultValue} />;
  return (
    <select {...shared}>
      <option value="" />
      {options?.map((option) => (
        <option value={option} selected={option === defaultValue}>
          {option}
        </option>
      ))}
    </select>
  );
}

function entered({ name, type }: Field, data: FormData): unknown {
  if (type === "checkbox") return data.has(name);
  if (type === "number") return data.get(name) ? asTyped(String(data.get(name))) : null;
  return type === "select" ? data.get(name) || null : data.get(name);
}

export const form = defineAsk(
  "ask_form",
  "Show the user a form in the chat, and wait for its values.",
  z
    .object({ title: z.string(), fields: z.array(field).min(1).max(30) })
    .refine(({ fields }) => new Set(fields.map(({ name }) => name)).size === fields.length, {
      error: "Each field needs a name of its own",
    }),
  ({ props: { title, fields }, given, answer }) => (
    <Submit
      onSubmit={(data) =>
        answer(Object.fromEntries(fields.map((each) => [each.name, entered(each, data)])))
      }
    >
      <b>{title}</b>
      {fields.map((each) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control
        <label class={each.type === "checkbox" ? "option reversed" : "field"}>
          {each.label}
          <Input field={each} value={given ? given[each.name] : each.value} />
        </label>
      ))}
      <div class="actions">
        <button type="submit" class="primary">
          Submit
        </button>
      </div>
    </Submit>
  ),
);
