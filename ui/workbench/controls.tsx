import { Component, type ReactNode } from "react";
import { JsonTree } from "./json-tree";
import type { Problem } from "./protocol";

interface ChoiceProps<Value extends string> {
  label: string;
  options: Partial<Record<Value, ReactNode>>;
  value: Value;
  onChange: (value: Value) => void;
  look?: "tabs" | "choices";
}

export function Choice<Value extends string>(props: ChoiceProps<Value>) {
  const options = Object.entries(props.options) as [Value, ReactNode][];
  return (
    <fieldset className={props.look ?? "choices"} aria-label={props.label}>
      {options.map(([value, text]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Counted(props: { name: string; count: number; tone?: string }) {
  return (
    <>
      {props.name}{" "}
      {props.count > 0 && <span className={`count ${props.tone ?? ""}`}>{props.count}</span>}
    </>
  );
}

export function Alert(props: { problem: Problem; tone?: string; children?: ReactNode }) {
  const { cause, remedy, stderr = [], data } = props.problem;
  return (
    <div className={`alert ${props.tone ?? "bad"}`} role="alert">
      <div className="alert-line">
        <p>
          <b>{cause.replace(/\.$/, "")}.</b> {remedy}
        </p>
        {props.children}
      </div>
      {stderr.length > 0 && <pre>{stderr.join("\n")}</pre>}
      {data != null && <JsonTree value={data} />}
    </div>
  );
}

/** For an address that a server names. It opens only on a click, and only if it is a web page's. */
export function OpenButton({ url, onOpen }: { url: string; onOpen?: () => void }) {
  return (
    <button
      type="button"
      className="primary"
      disabled={!/^https?:\/\//i.test(url)}
      onClick={() => {
        window.open(url, "_blank", "noreferrer");
        onOpen?.();
      }}
    >
      Open
    </button>
  );
}

interface BoundaryProps {
  fallback: (error: unknown) => ReactNode;
  /** When this changes, the children are tried again. Unlike a key, it leaves them their focus. */
  attempt?: string;
  children: ReactNode;
}

/** So that whatever a server sends, only the part that shows it can break. */
export class Boundary extends Component<BoundaryProps, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override componentDidUpdate(before: BoundaryProps) {
    if (this.state.error && before.attempt !== this.props.attempt) this.setState({ error: null });
  }

  override render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
