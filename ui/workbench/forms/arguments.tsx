// The package's index would pull in a validator for its own tests.
import Form from "@rjsf/core/lib/components/Form.js";
import { type ReactNode, useMemo, useState } from "react";
import { type Item, keyOf, refusalOf } from "../catalogue";
import { Alert, Boundary, Choice } from "../controls";
import { type Json, objectOf } from "../protocol";
import { start } from "../runs";
import { useStore } from "../store";
import { type Draft, drafts, parseArguments, setDraft } from "./drafts";
import { JsonInput, SelectInput } from "./inputs";
import { BadSchema, formSchema, withDefaults } from "./schema";
import { Faults, templates } from "./templates";
import { branchValidator, type Fault, faultsOf, plain } from "./validation";

const VERBS = { tool: "Call", resource: "Read", template: "Read", prompt: "Get" };
const LISTED_FAULTS = 5;
const FORM_PARTS = {
  validator: branchValidator,
  templates,
  widgets: { SelectWidget: SelectInput, CheckboxWidget: SelectInput },
  fields: { FallbackField: JsonInput },
  // With any other setting, an optional object would be sent for the sake of a default inside it.
  experimental_defaultFormStateBehavior: {
    emptyObjectFields: "populateRequiredDefaults",
    arrayMinItems: { populate: "requiredOnly" },
  },
} as const;

interface Props {
  item: Item;
  /** Why there is no form, if there is none. */
  flaw?: string;
  schema?: Json;
}

function checked(item: Item, value: Json): Fault[] {
  try {
    return faultsOf(item.schema, value);
  } catch (error) {
    return [{ path: "", message: `The schema cannot be checked: ${(error as Error).message}` }];
  }
}

function Editor({ item, flaw, schema }: Props) {
  const key = keyOf(item);
  const fresh = useMemo(() => (schema ? withDefaults(schema, schema) : {}), [schema]);
  const draft: Draft = useStore(drafts)[key] ?? { value: fresh, text: null };
  const [tried, setTried] = useState(false);
  const [resets, setResets] = useState(0);
  const asText = () => JSON.stringify(draft.value, null, 2);
  const text = draft.text ?? (schema ? null : asText());
  const parsed = text === null ? draft.value : parseArguments(text);
  const unreadable = typeof parsed === "string" ? parsed : undefined;
  const faults = tried && schema && !unreadable ? checked(item, draft.value) : [];
  const verb = VERBS[item.kind];

  function send() {
    setTried(false);
    start(item, plain(draft.value));
  }

  function submit() {
    if (unreadable || (schema && checked(item, draft.value).length > 0)) setTried(true);
    else send();
  }

  function type(typed: string) {
    const value = parseArguments(typed);
    setDraft(key, { value: typeof value === "string" ? draft.value : value, text: typed });
  }

  function reset() {
    setDraft(key, { value: fresh, text: null });
    setTried(false);
    setResets(resets + 1);
  }

  const hasFields = ["properties", "anyOf", "oneOf", "allOf", "$ref", "additionalProperties"].some(
    (keyword) => Object.keys(schema?.[keyword] ?? {}).length > 0,
  );
  let body: ReactNode = <p className="muted">None.</p>;
  if (text !== null) {
    body = (
      <textarea
        className="code raw"
        aria-label="Arguments as JSON"
        spellCheck={false}
        value={text}
        onChange={({ target }) => type(target.value)}
      />
    );
  } else if (schema && hasFields) {
    body = (
      <Faults value={faults}>
        <Form
          {...FORM_PARTS}
          key={resets}
          tagName="div"
          schema={schema}
          formData={draft.value}
          onChange={({ formData }) => setDraft(key, { value: objectOf(formData), text: null })}
        >
          {true}
        </Form>
      </Faults>
    );
  }

  return (
    <form
      className="arguments"
      aria-label="Arguments"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onKeyDown={(event) => {
        const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
        if (isShortcut && !event.defaultPrevented) submit();
      }}
    >
      {flaw && <Alert problem={{ cause: flaw, remedy: "You can still call it with JSON." }} />}
      {item.kind !== "resource" && (
        <>
          <div className="section-head">
            <h3>Arguments</h3>
            {schema && (
              <Choice
                label="Editor"
                options={{ form: "Form", json: "JSON" }}
                value={text === null ? "form" : "json"}
                onChange={(mode) => {
                  if (unreadable) setTried(true);
                  else setDraft(key, { ...draft, text: mode === "json" ? asText() : null });
                }}
              />
            )}
          </div>
          {body}
        </>
      )}
      <div className="submit">
        {tried && unreadable && <Alert problem={{ cause: unreadable }} />}
        {faults.length > 0 && (
          <ul className="faults" aria-label="Invalid arguments">
            {faults.slice(0, LISTED_FAULTS).map(({ path, message }) => (
              <li key={path}>
                <code>{path}</code> {message}
              </li>
            ))}
          </ul>
        )}
        <button type="submit" className="primary">
          {verb}
        </button>
        {faults.length > 0 && (
          <button type="button" onClick={send}>
            Send anyway
          </button>
        )}
        {(hasFields || text !== null) && (
          <button type="button" className="plain" onClick={reset}>
            Reset
          </button>
        )}
      </div>
    </form>
  );
}

function prepared(source: string): Pick<Props, "schema" | "flaw"> {
  try {
    return { schema: formSchema(JSON.parse(source)) };
  } catch (error) {
    const fault = error instanceof BadSchema ? error.message : String(error);
    return { flaw: `The input schema is not valid: ${fault}` };
  }
}

export function Arguments({ item }: { item: Item }) {
  // By content, so that reloading an unchanged list leaves the form and its focus alone.
  const source = JSON.stringify(item.schema);
  const form = useMemo(() => prepared(source), [source]);
  const refusal = refusalOf(item);
  if (refusal) return <Editor item={item} flaw={`This tool is not valid MCP: ${refusal}`} />;
  return (
    <Boundary
      key={source}
      fallback={(error) => <Editor item={item} flaw={`No form fits this schema: ${error}`} />}
    >
      <Editor item={item} {...form} />
    </Boundary>
  );
}
