import type { BaseInputTemplateProps, FieldProps, WidgetProps } from "@rjsf/utils";
import { type KeyboardEvent, useState } from "react";
import { parseExactly } from "./drafts";

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function usual(schema: { default?: unknown }): string {
  return "default" in schema ? `Default: ${JSON.stringify(schema.default)}` : "";
}

/** A text area, because a one-line input would drop the line breaks of pasted text. */
export function TextInput({ id, value, schema, onChange }: BaseInputTemplateProps) {
  const isText = schema.type === "string";
  return (
    <textarea
      id={id}
      rows={1}
      spellCheck={false}
      inputMode={isText ? "text" : "decimal"}
      value={typeof value === "object" && value ? JSON.stringify(value) : (value ?? "")}
      placeholder={usual(schema)}
      onChange={({ target }) =>
        onChange((isText ? target.value : target.value.trim()) || undefined)
      }
      onKeyDown={submitOnEnter}
    />
  );
}

/** Also for booleans: a checkbox could not tell false from left out. */
export function SelectInput({ id, value, options, schema, multiple, onChange }: WidgetProps) {
  const choices = options.enumOptions ?? [];
  const same = (other: unknown) => JSON.stringify(other) === JSON.stringify(value);
  if (multiple) {
    const chosen: unknown[] = Array.isArray(value) ? value : [];
    const toggled = (one: unknown) =>
      chosen.includes(one) ? chosen.filter((other) => other !== one) : [...chosen, one];
    return (
      <div className="checks" id={id}>
        {choices.map((choice) => (
          <label key={choice.label}>
            <input
              type="checkbox"
              checked={chosen.includes(choice.value)}
              onChange={() => onChange(toggled(choice.value))}
            />
            {choice.label}
          </label>
        ))}
      </div>
    );
  }
  const isBranchPicker = id.endsWith("of_select");
  return (
    <select
      id={id}
      aria-label={isBranchPicker ? "Kind of value" : undefined}
      value={choices.findIndex((choice) => same(choice.value))}
      onChange={({ target }) => onChange(choices[Number(target.value)]?.value)}
    >
      {!isBranchPicker && <option value={-1}>{usual(schema)}</option>}
      {[...choices.entries()].map(([index, choice]) => (
        <option key={index} value={index}>
          {schema.type === "boolean" ? String(choice.value) : choice.label}
        </option>
      ))}
    </select>
  );
}

function readFreely(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text.trim() ? text : undefined;
  }
}

/** For a value of any shape. What is not JSON counts as a string. */
export function JsonInput({ fieldPathId, formData, onChange }: FieldProps) {
  const [typed, setTyped] = useState("");
  const written = JSON.stringify(formData);
  const text = JSON.stringify(readFreely(typed)) === written ? typed : (written ?? "");
  const isString = typeof formData === "string" && text === formData;
  return (
    <>
      <textarea
        id={fieldPathId.$id}
        className="code"
        rows={1}
        spellCheck={false}
        placeholder="JSON"
        value={text}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(readFreely(target.value), fieldPathId.path);
        }}
      />
      {isString && <p className="hint">This is not JSON, so it is sent as a string.</p>}
    </>
  );
}
