import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { parseExactly } from "../../companion/exact-json";
import { type Item, keyOf, refusalOf } from "../catalogue";
import { Alert, Boundary, Choice } from "../controls";
import { type Json, objectOf } from "../protocol";
import { start } from "../runs";
import { useStore } from "../store";
import { formOf } from "./build";
import { contentOf, type Draft, drafts, setDraft } from "./drafts";
import { firstOfEachField, schemaFaults } from "./faults";
import { read } from "./fields";
import { Faults, FieldControl } from "./layout";
import { parseArguments } from "./parsing";
import { BadSchema, checkSchema } from "./schema";

const VERBS = { tool: "Call", resource: "Read", template: "Read", prompt: "Get" };
const LISTED_FAULTS = 5;
const UNTOUCHED: Draft = { text: null };

interface Purpose {
  /** Names its draft. */
  name: string;
  original: Json;
  verb: string;
  onSend: (value: Json) => void;
  takesNone?: boolean;
  /** Further buttons. */
  children?: ReactNode;
}

interface Props extends Purpose {
  /** Why there is no form, if there is none. */
  flaw?: string;
  schema?: Json;
}

/** Only Ctrl+Enter sends. A browser would also send at a plain Enter in an input or a select. */
function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
  const isShortcut = event.ctrlKey || event.metaKey;
  if (isShortcut || (event.target as Element).matches("input, select")) event.preventDefault();
  if (isShortcut) event.currentTarget.requestSubmit();
}

function Editor({ name: key, verb, onSend, takesNone, children, flaw, schema }: Props) {
  const draft = useStore(drafts)[key] ?? UNTOUCHED;
  const form = useMemo(() => schema && formOf(schema, draft), [schema, draft]);
  const [tried, setTried] = useState(false);
  const inForm = form ? read(form) : { value: contentOf(draft), flaws: [] };
  const asText = () => JSON.stringify(objectOf(inForm.value), null, 2);
  const text = draft.text ?? (form ? null : asText());
  const parsed = text === null ? inForm.value : parseArguments(text);
  const unreadable = typeof parsed === "string" ? parsed : undefined;
  const value = objectOf(parsed);
  const flaws = text === null ? inForm.flaws : [];
  const allFaults = () => {
    if (!schema || unreadable) return [];
    const shown = text === null ? form : undefined;
    return firstOfEachField([...flaws, ...schemaFaults(schema, value, shown)]);
  };
  const faults = tried ? allFaults() : [];

  function send() {
    setTried(false);
    onSend(value);
  }

  function submit() {
    if (unreadable || allFaults().length > 0) setTried(true);
    else send();
  }

  function type(typed: string) {
    const given = parseArguments(typed);
    setDraft(key, { ...(typeof given === "string" ? draft : { value: given }), text: typed });
  }

  function reset() {
    setDraft(key, UNTOUCHED);
    setTried(false);
  }

  const isBare = form?.kind === "group" && form.members.length === 0 && !form.canAdd;
  const hasFields = !isBare || form.entries.length > 0;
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
  } else if (form && hasFields) {
    body = (
      <Faults value={faults}>
        <FieldControl
          id={key}
          field={form}
          path={[]}
          onChange={(input) => setDraft(key, { ...input, text: null })}
        />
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
      onKeyDown={onKeyDown}
    >
      {flaw && <Alert problem={{ cause: flaw, remedy: "You can still call it with JSON." }} />}
      {!takesNone && (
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
                  else
                    setDraft(key, { ...draft, text: mode === "json" ? (text ?? asText()) : null });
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
        {faults.length > 0 && flaws.length === 0 && (
          <button type="button" onClick={send}>
            Send anyway
          </button>
        )}
        {(hasFields || text !== null) && (
          <button type="button" className="plain" onClick={reset}>
            Reset
          </button>
        )}
        {children}
      </div>
    </form>
  );
}

function prepared(source: string): Pick<Props, "schema" | "flaw"> {
  try {
    const schema = parseExactly<Json>(source);
    checkSchema(schema);
    return { schema };
  } catch (error) {
    const fault = error instanceof BadSchema ? error.message : String(error);
    return { flaw: `The input schema is not valid: ${fault}` };
  }
}

export function SchemaForm({ refusal, ...purpose }: Purpose & { refusal?: string }) {
  // By content, so that reloading an unchanged list leaves the form alone.
  const source = JSON.stringify(purpose.original);
  const form = useMemo(() => prepared(source), [source]);
  if (refusal) return <Editor {...purpose} flaw={`This tool is not valid MCP: ${refusal}`} />;
  return (
    <Boundary
      attempt={source}
      fallback={(error) => <Editor {...purpose} flaw={`No form fits this schema: ${error}`} />}
    >
      <Editor {...purpose} {...form} />
    </Boundary>
  );
}

export function Arguments({ item }: { item: Item }) {
  return (
    <SchemaForm
      name={keyOf(item)}
      original={item.schema}
      verb={VERBS[item.kind]}
      onSend={(value) => start(item, value)}
      takesNone={item.kind === "resource"}
      refusal={refusalOf(item)}
    />
  );
}
