// The small pieces that the tabs share.
import type { ComponentChildren } from "preact";
import { useFollowing } from "./hooks";

const ICONS = {
  bolt: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
  clear: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 11.8l7.6-7.6",
  close: "m4 4 8 8m0-8-8 8",
  collapse: "M3.5 11.5h9",
  grip: "M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01",
  pick: "M13 6V3H3v10h3m2-5 2.2 6 1.1-2.7L14 10.2z",
  refresh: "M13 8a5 5 0 1 1-1.7-3.75M12 2v3H9",
  contrast: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M10 3v10m2-8.5v7",
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: keyof typeof ICONS; label: string; onClick(): void }) {
  const { icon, label, onClick } = props;
  return (
    <button type="button" class="plain" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Filter(props: { of: string; value: string; onChange(value: string): void }) {
  return (
    <input
      type="search"
      class="filter"
      placeholder="Filter"
      aria-label={`Filter ${props.of}`}
      spellcheck={false}
      value={props.value}
      onInput={(event) => props.onChange(event.currentTarget.value)}
    />
  );
}

export function Choices<Choice extends string>(props: {
  label: string;
  among: readonly Choice[];
  chosen: Choice;
  onChoose(choice: NoInfer<Choice>): void;
}) {
  return (
    <fieldset class="choices" aria-label={props.label}>
      {props.among.map((choice) => (
        <button
          key={choice}
          type="button"
          aria-pressed={choice === props.chosen}
          onClick={() => props.onChoose(choice)}
        >
          {choice}
        </button>
      ))}
    </fieldset>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

/** A list that grows at its end. */
export function Log({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div
      class="scroller"
      role="log"
      aria-live="off"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      ref={useFollowing()}
    >
      <ol class="log">{children}</ol>
    </div>
  );
}

/** Names and their values. One without a value is left out. */
export function Pairs({ pairs }: { pairs: (string | null)[][] }) {
  return (
    <dl class="pairs">
      {pairs.flatMap(([name, value]) =>
        value === null ? (
          []
        ) : (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
      )}
    </dl>
  );
}
