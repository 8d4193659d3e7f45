import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const KEY_STEP = 2;

/** Widths are percentages of the window. */
interface Side {
  name: string;
  usual: number;
  least: number;
  most: number;
  /** 1 where dragging to the right widens the pane. */
  direction: number;
}

const FILES = { name: "files", usual: 16, least: 6, most: 30, direction: 1 };
const CHAT = { name: "chat", usual: 40, least: 22, most: 65, direction: -1 };

export function Panes(panes: Record<"left" | "middle" | "right", ComponentChildren>) {
  const [left, leftSplitter] = useSplitter(FILES);
  const [right, rightSplitter] = useSplitter(CHAT);
  return (
    <main class="panes" style={{ "--left": `${left}%`, "--right": `${right}%` }}>
      {panes.left}
      {leftSplitter}
      {panes.middle}
      {rightSplitter}
      {panes.right}
    </main>
  );
}

function useSplitter({ name, usual, least, most, direction }: Side) {
  const key = `z1-chat:1:${name}-width`;
  const bounded = (wanted: number) => Math.min(most, Math.max(least, wanted));
  const [width, setWidth] = useState(() => bounded(Number(localStorage.getItem(key)) || usual));
  const resize = (wanted: number) => {
    setWidth(bounded(wanted));
    localStorage.setItem(key, String(bounded(wanted)));
  };
  const splitter = (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={`Width of ${name}`}
      aria-orientation="vertical"
      aria-valuenow={Math.round(width)}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const share = (100 * clientX) / innerWidth;
        if (currentTarget.hasPointerCapture(pointerId)) resize(direction > 0 ? share : 100 - share);
      }}
      onKeyDown={({ key }) => {
        const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key];
        if (step) resize(width + step * direction);
      }}
    />
  );
  return [width, splitter] as const;
}
