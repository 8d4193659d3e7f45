// The blank page that each visit starts from. It replaces whatever the last visit stored with the
// copy of the user's state, and goes on to the app.
import type { BrowserState } from "../protocol.gen";
import { replaceDatabases } from "../storage/databases";
import { setCookie, WEB_STORAGE } from "../storage/entries";

declare const Z1_START: Required<BrowserState>;

async function reset({ cookies, entries, databases }: Required<BrowserState>): Promise<void> {
  for (const [area, storage] of Object.entries(WEB_STORAGE)) {
    storage().clear();
    for (const entry of entries) if (entry.area === area) storage().setItem(entry.key, entry.value);
  }
  for (const cookie of cookies.split("; ").filter(Boolean)) setCookie(cookie, "/");
  await Promise.all([
    replaceDatabases(databases, entries),
    emptyCaches(),
    emptyFiles(),
    // It fails if Z1 has set out again, and then the newer page goes on in this one's place.
    fetch(`?ready=${location.search.slice(1)}`).catch(() => new Promise(() => {})),
  ]);
}

async function emptyCaches(): Promise<void> {
  for (const name of await caches.keys()) await caches.delete(name);
}

async function emptyFiles(): Promise<void> {
  const root = await navigator.storage.getDirectory();
  for await (const name of root.keys()) await root.removeEntry(name, { recursive: true });
}

reset(Z1_START).then(
  () => location.replace(Z1_START.url),
  (error) => fetch(`?${new URLSearchParams({ failure: String(error) })}`),
);
