import { useState } from "preact/hooks";
import type { AddRule, RuleToEdit } from "../protocol.gen";
import { Choices } from "./controls";
import { FAULTS, type Field, paramsOf } from "./faults";
import type { Rule, Store } from "./store";

type Action = AddRule["action"];

const TIMES: Field = {
  name: "times",
  label: "Times",
  kind: "number",
  placeholder: "always",
  range: [1, 1_000_000],
};
const MINUTES: Field = {
  name: "minutes",
  label: "Lasts (min)",
  kind: "number",
  initial: "5",
  range: [1, 60],
  required: true,
};

export type Edited = Rule & RuleToEdit;

interface Props {
  store: Store;
  match: string;
  graphql?: string;
  edited?: Edited;
  onAdded(): void;
}

/** The fields, filled in with what a rule has. */
function holding(fields: Field[], values: Record<string, unknown>): Field[] {
  const asText = (value: unknown) =>
    typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return fields.map((field) => ({
    ...field,
    initial: values[field.name] == null ? "" : asText(values[field.name]),
  }));
}

export function RuleForm(props: Props) {
  const { store, edited } = props;
  const [action, setAction] = useState<Action>(edited?.action ?? "hold");
  const { effect, fields } = FAULTS[action];
  const graphql = props.graphql ?? String(edited?.when?.graphql ?? "");
  const shown = [
    ...(edited?.action === action ? holding(fields, edited.params) : fields),
    ...holding([TIMES], { times: edited?.times }),
    edited ? { ...MINUTES, initial: String(Math.ceil(edited.ttl_ms / 60_000)) } : MINUTES,
  ];

  async function add(form: FormData): Promise<void> {
    const typed = (name: string) => String(form.get(name) ?? "");
    const added = await store.ask("panel_add_rule", {
      match: typed("match"),
      action,
      params: paramsOf(fields, typed),
      times: Number(typed("times")) || null,
      ttl_ms: Number(typed("minutes")) * 60_000,
      exact: form.has("exact"),
      graphql: typed("graphql").trim() || null,
      replaces: edited?.id ?? null,
    });
    if (!added) return;
    const replacing = added.replaced ? `, which replaces ${added.replaced}` : "";
    store.tell([`Added rule ${added.rule}${replacing}`, ...added.warnings].join("; "));
    props.onAdded();
  }

  if (!store.summary?.may_add_rules) {
    return (
      <p class="form">
        <span>
          Z1 was started with <code>--allow read</code>, which permits no rules.
        </span>
      </p>
    );
  }
  return (
    <form
      class="form"
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        add(new FormData(event.currentTarget)).catch((error) => store.complain(error));
      }}
    >
      <label class="whole">
        Match
        <input
          name="match"
          placeholder="GET /api/users"
          defaultValue={props.match}
          spellcheck={false}
          required
        />
      </label>
      <div class="whole">
        <Choices
          label="Fault"
          among={Object.keys(FAULTS) as Action[]}
          chosen={action}
          onChoose={setAction}
        />
        <p class="muted effect">{effect}</p>
      </div>
      {shown.map((field) => (
        <Input key={field.label + field.initial} field={field} />
      ))}
      <details class="whole" open={Boolean(graphql || edited?.exact)}>
        <summary>Conditions</summary>
        <label>
          GraphQL operation
          <input name="graphql" placeholder="any" defaultValue={graphql} spellcheck={false} />
        </label>
        <label class="tick">
          <input type="checkbox" name="exact" defaultChecked={edited?.exact} /> Only this path, not
          those below it
        </label>
      </details>
      <button type="submit" class="primary">
        {edited ? "Save rule" : "Add rule"}
      </button>
    </form>
  );
}

function Input({ field }: { field: Field }) {
  const { name, label, initial, placeholder, required, range } = field;
  const shared = { name, placeholder, required, defaultValue: initial };
  return field.kind === "number" ? (
    <label>
      {label}
      <input type="number" min={range?.[0] ?? 0} max={range?.[1]} {...shared} />
    </label>
  ) : (
    <label class="whole">
      {label}
      <textarea rows={initial ? 6 : 2} spellcheck={false} {...shared} />
    </label>
  );
}
