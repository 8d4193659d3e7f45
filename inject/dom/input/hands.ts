import type { Input } from "../../protocol.gen";
import type { Point } from "./reach";

export type Button = NonNullable<Input["button"]>;

/** A mouse and a keyboard: the browser's own in a tab that Z1 launched, imitated elsewhere. */
export interface Hands {
  readonly trusted: boolean;
  move(to: Point): Promise<void>;
  down(): Promise<void>;
  up(): Promise<void>;
  click(at: Point, button: Button, count: number): Promise<void>;
  /** Such as "Enter" or "Control+a". */
  press(chord: string): Promise<void>;
  /** Replaces the selection in the focused field. */
  type(text: string): Promise<void>;
}

/** The hub carries these out. It types only what is in `script`, which it wrote itself. */
export function trustedHands(script: string[], send: (input: Input) => Promise<void>): Hands {
  return {
    trusted: true,
    move: ({ x, y }) => send({ kind: "move", x, y }),
    down: () => send({ kind: "down" }),
    up: () => send({ kind: "up" }),
    click: ({ x, y }, button, count) => send({ kind: "click", x, y, button, count }),
    press: (chord) => send({ kind: "press", line: script.indexOf(chord) }),
    type: (text) => send({ kind: "type", line: script.indexOf(text) }),
  };
}
