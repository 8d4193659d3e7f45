import { useLayoutEffect, useState } from "preact/hooks";

export class Observable {
  readonly watchers = new Set<() => void>();

  protected changed(): void {
    for (const watcher of this.watchers) watcher();
  }
}

/** Renders the component again whenever `subject` changes. */
export function useObserved(subject: Observable): void {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => {
    const watcher = () => setVersion((version) => version + 1);
    subject.watchers.add(watcher);
    return () => void subject.watchers.delete(watcher);
  }, [subject]);
}
