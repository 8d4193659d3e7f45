// Draws fields, with the objects, lists and unions that hold them.
import { createContext, type ReactNode, useContext, useId } from "react";
import { ADDED, type Input } from "./drafts";
import { Action, FieldHead } from "./field-head";
import type { Group, List, Union } from "./fields";
import { BoxInput, ChecksInput, type ControlProps, SelectInput, usual } from "./inputs";
import type { Fault } from "./validation";

export const Faults = createContext<Fault[]>([]);

type Props<Kind = unknown> = ControlProps<Kind> & { path: string[] };

interface RowProps extends Omit<Props, "id"> {
  /** In the place of its name. */
  label?: ReactNode;
  actions?: ReactNode;
}

function Row({ label, actions, ...props }: RowProps) {
  const { field, path, onChange } = props;
  const id = useId();
  const name = path.at(-1) ?? "";
  const fault = useContext(Faults).find((candidate) => candidate.path === path.join("."));
  const { description } = field.schema;
  return (
    <div className={fault ? "field invalid" : "field"} data-path={path.join(".")}>
      <div className="field-head">
        {label ?? <label htmlFor={id}>{name}</label>}
        <FieldHead name={name} field={field} onChange={onChange} />
        {actions}
      </div>
      {Boolean(description) && <p className="hint">{String(description)}</p>}
      <FieldControl {...props} id={id} />
      {fault && <p className="fault">{fault.message}</p>}
    </div>
  );
}

function inputsOf({ members }: Group): Record<string, Input> {
  return Object.fromEntries(members.map(({ name, input }) => [name, input]));
}

function unusedKey(taken: { key: string }[]): string {
  let key = "newKey";
  for (let n = 1; taken.some((entry) => entry.key === key); n++) key = `newKey-${n}`;
  return key;
}

function GroupInput({ field, path, onChange }: Props<Group>) {
  const members = inputsOf(field);
  const entries = field.entries.map(({ key, input }) => ({ key, input }));
  const setEntries = (changed: typeof entries) => onChange({ members, entries: changed });
  if (field.members.length + entries.length === 0 && !field.canAdd) return null;
  return (
    <div className={path.length > 0 ? "fields nested" : "fields"}>
      {field.members.map(({ name, field: member }) => (
        <Row
          key={name}
          field={member}
          path={[...path, name]}
          onChange={(input) => onChange({ members: { ...members, [name]: input }, entries })}
        />
      ))}
      {[...field.entries.entries()].map(([at, { key, input, field: entry }]) => (
        <Row
          key={`entry ${at}`}
          field={entry}
          path={[...path, key]}
          onChange={(changed) => setEntries(entries.with(at, { key, input: changed }))}
          label={
            <input
              aria-label="Key"
              value={key}
              onChange={({ target }) => setEntries(entries.with(at, { key: target.value, input }))}
            />
          }
          actions={
            <Action text="Remove" name={key} onClick={() => setEntries(entries.toSpliced(at, 1))} />
          }
        />
      ))}
      {field.canAdd && (
        <button
          type="button"
          data-repeatable
          onClick={() => setEntries([...entries, { key: unusedKey(entries), input: ADDED }])}
        >
          Add entry
        </button>
      )}
    </div>
  );
}

function ListInput({ field, path, onChange }: Props<List>) {
  const { items = [], fixed } = field;
  const inputs = items.map(({ input }) => input);
  const actionsAt = (at: number) => {
    const swapped = inputs.toSpliced(at - 1, 2, ...inputs.slice(at - 1, at + 1).reverse());
    const name = `item ${at}`;
    return (
      <>
        {at > fixed && (
          <Action text="Move up" name={name} onClick={() => onChange({ items: swapped })} />
        )}
        <Action
          text="Remove"
          name={name}
          onClick={() => onChange({ items: inputs.toSpliced(at, 1) })}
        />
      </>
    );
  };
  return (
    <div className="fields nested">
      {[...items.entries()].map(([at, item]) => (
        <Row
          key={at}
          field={item.field}
          path={[...path, String(at)]}
          onChange={(input) => onChange({ items: inputs.with(at, input) })}
          actions={at >= fixed && actionsAt(at)}
        />
      ))}
      {field.canAdd && (
        <button
          type="button"
          data-repeatable
          onClick={() => onChange({ items: [...inputs, ADDED] })}
        >
          Add item
        </button>
      )}
    </div>
  );
}

function UnionInput({ id, field, path, onChange }: Props<Union>) {
  const { titles, chosen } = field;
  const inner = chosen?.field;
  // Branches that are objects may share members.
  const members = inner?.kind === "group" ? inputsOf(inner) : undefined;
  const titleSaysAll =
    inner?.kind === "select" && inner.options.length === 1 && inner.chosen?.label === chosen?.title;
  return (
    <div className="union">
      <select
        aria-label="Kind of value"
        value={chosen ? titles.indexOf(chosen.title) : -1}
        onChange={({ target }) => onChange({ branch: titles[Number(target.value)], members })}
      >
        {!chosen && <option value={-1}>{usual(field)}</option>}
        {titles.map((title, index) => (
          <option key={title} value={index}>
            {title}
          </option>
        ))}
      </select>
      {chosen && !titleSaysAll && (
        <FieldControl
          id={id}
          field={chosen.field}
          path={path}
          // Or else half a number could move it to another branch.
          onChange={(input) => onChange({ ...input, branch: chosen.title })}
        />
      )}
    </div>
  );
}

export function FieldControl({ field, ...props }: Props) {
  switch (field.kind) {
    case "string":
    case "number":
    case "json":
      return <BoxInput {...props} field={field} />;
    case "select":
      return <SelectInput {...props} field={field} />;
    case "checks":
      return <ChecksInput {...props} field={field} />;
    case "group":
      return <GroupInput {...props} field={field} />;
    case "list":
      return <ListInput {...props} field={field} />;
    case "union":
      return <UnionInput {...props} field={field} />;
    case "closed":
      return null;
  }
}
