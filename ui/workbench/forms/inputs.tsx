// The controls that hold one value. None has state of its own, which could differ from what is sent.
import { type Input, LEFT_OUT } from "./drafts";
import { type Box, type Checks, type Field, readBox, type Select } from "./fields";
import type { Option } from "./options";

export interface ControlProps<Kind> {
  id: string;
  field: Field & Kind;
  onChange: (input: Input) => void;
}

/** What to say where a field is left out. */
export function usual({ schema }: Field): string {
  return schema.default == null ? "" : `Default: ${JSON.stringify(schema.default)}`;
}

function placeholderOf(field: Field & Box): string {
  if (field.kind === "string" && field.text === "") return "Empty string";
  return usual(field) || (field.kind === "json" ? "JSON" : "");
}

/** A text area, because a one-line input would drop the line breaks of pasted text. */
export function BoxInput({ id, field, onChange }: ControlProps<Box>) {
  const { kind, text = "" } = field;
  const isString = kind === "json" && readBox(field).value === text;
  return (
    <>
      <textarea
        id={id}
        className={kind === "json" ? "code" : undefined}
        rows={1}
        spellCheck={false}
        inputMode={kind === "number" ? "decimal" : "text"}
        value={text}
        placeholder={placeholderOf(field)}
        onChange={({ target: { value: typed } }) =>
          onChange({ typed, value: readBox({ kind, text: typed || undefined }).value })
        }
        onKeyDown={(event) => kind === "number" && event.key === "Enter" && event.preventDefault()}
      />
      {isString && <p className="hint">This is not JSON, so it is sent as a string.</p>}
    </>
  );
}

/** Also for booleans: a checkbox could not tell false from left out. */
export function SelectInput({ id, field, onChange }: ControlProps<Select>) {
  const { options, chosen } = field;
  return (
    <select
      id={id}
      value={chosen ? options.indexOf(chosen) : -1}
      onChange={({ target }) => {
        const option = options[Number(target.value)];
        onChange(option ? { value: option.value } : LEFT_OUT);
      }}
    >
      <option value={-1}>{usual(field)}</option>
      {[...options.entries()].map(([index, { label }]) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function ChecksInput({ id, field, onChange }: ControlProps<Checks>) {
  const { options, chosen = [] } = field;
  const toggle = (toggled: Option) => {
    const checked = options.filter((option) => chosen.includes(option) !== (option === toggled));
    onChange({ value: checked.map((option) => option.value) });
  };
  return (
    <div className="checks" id={id}>
      {[...options.entries()].map(([index, option]) => (
        <label key={index}>
          <input
            type="checkbox"
            checked={chosen.includes(option)}
            onChange={() => toggle(option)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
