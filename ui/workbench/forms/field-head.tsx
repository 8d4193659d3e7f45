// What stands beside a field's name: its type, and the ways to add it or leave it out.
import { ADDED, type Input, LEFT_OUT } from "./drafts";
import { type Field, read } from "./fields";

const BOUNDS = { minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" };

function typeOf({ kind, schema }: Field): string {
  if (kind === "json") return String(schema.type ?? "any");
  const bounds = Object.entries(BOUNDS).flatMap(([keyword, sign]) => {
    const bound = schema[keyword];
    // Zod gives every integer the bounds of a safe one.
    const isWorthShowing = typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
    return isWorthShowing ? [`${sign} ${bound}`] : [];
  });
  return [schema.type, schema.format, ...bounds].flat().filter(Boolean).join(", ");
}

export function Action(props: { text: string; name: string; onClick(): void; tabIndex?: number }) {
  return (
    <button
      type="button"
      className="link"
      tabIndex={props.tabIndex}
      aria-label={`${props.text} ${props.name}`}
      onClick={props.onClick}
    >
      {props.text}
    </button>
  );
}

export function FieldHead(props: { name: string; field: Field; onChange(input: Input): void }) {
  const { name, field, onChange } = props;
  const chosen = field.kind === "union" ? field.chosen : undefined;
  const inner = chosen?.field ?? field;
  const { value } = read(field);
  const type = typeOf(field);
  const isString = inner.kind === "string" && field.need !== "item";
  const isCompound = ["group", "list", "checks", "union"].includes(field.kind);
  const canLeaveOut =
    (isString && value === "") || (isCompound && field.need === "optional" && value !== undefined);
  // Tab goes from one box to the next, and would otherwise stop at each of these.
  const tabIndex = isString ? -1 : undefined;
  return (
    <>
      {type && <span className="muted">{type}</span>}
      {field.need === "required" && <span className="needed">required</span>}
      {field.kind === "closed" && <Action text="Add" name={name} onClick={() => onChange(ADDED)} />}
      {isString && value === undefined && (
        <Action
          text="Set empty"
          name={name}
          tabIndex={tabIndex}
          onClick={() => onChange({ value: "", branch: chosen?.title })}
        />
      )}
      {canLeaveOut && (
        <Action
          text="Leave out"
          name={name}
          tabIndex={tabIndex}
          onClick={() => onChange(LEFT_OUT)}
        />
      )}
    </>
  );
}
