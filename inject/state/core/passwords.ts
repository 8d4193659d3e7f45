const MAX_REMEMBERED = 500;

/** What was typed into password inputs. It stays in the page, to be recognised in state. */
export function rememberPasswords(): Set<string> {
  const typed = new Set<string>();
  const remember = (event: Event) => {
    const input = event.composedPath()[0] as HTMLInputElement;
    if (input.type !== "password") return;
    typed.add(input.value);
    if (typed.size > MAX_REMEMBERED) typed.delete(typed.values().next().value as string);
  };
  addEventListener("input", remember, true);
  return typed;
}
