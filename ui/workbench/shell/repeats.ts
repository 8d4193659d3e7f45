// A button acts once for each press. The second half of a double click would call a tool again, or
// press whatever has taken the button's place; so would an Enter key that is held down.

function ignore(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function onClick(event: MouseEvent): void {
  const actsOnce = (event.target as Element).closest("button:not([data-repeatable])");
  if (event.detail > 1 && actsOnce) ignore(event);
}

function onKeyDown(event: KeyboardEvent): void {
  const isLineBreak =
    event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
  if (event.repeat && event.key === "Enter" && !isLineBreak) ignore(event);
}

export function ignoreRepeats(): void {
  document.body.addEventListener("click", onClick, { capture: true });
  document.body.addEventListener("keydown", onKeyDown, { capture: true });
}
