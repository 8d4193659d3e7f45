import { useEffect, useState } from "preact/hooks";
import { useObserved } from "../model/observable";
import { api, explained } from "../model/server";
import type { Thread } from "../model/thread";
import { lastName } from "./session-picker";

interface Listing {
  entries: { name: string; is_folder: boolean }[];
  left_out: number;
}

interface Props {
  thread: Thread;
  path: string;
  /** Changes whenever the files may have. */
  version: string;
}

export function FilesPane({ thread }: { thread: Thread }) {
  useObserved(thread);
  const [refreshes, setRefreshes] = useState(0);
  const deeds = thread.messages.filter(({ role }) => role === "tool" || role === "activity");
  return (
    <nav class="pane files" aria-label="Files">
      <header>
        <h2 title={thread.state.folder}>{lastName(thread.state.folder)}</h2>
        <button type="button" class="quiet" onClick={() => setRefreshes(refreshes + 1)}>
          Refresh
        </button>
      </header>
      <div class="scroller">
        <Entries thread={thread} path="" version={`${deeds.length} ${refreshes}`} />
      </div>
    </nav>
  );
}

function Entries({ thread, path, version }: Props) {
  const [listing, setListing] = useState<Listing | string>();
  useEffect(() => {
    let isCurrent = true;
    void api<Listing>("GET", `files?${new URLSearchParams({ folder: thread.state.folder, path })}`)
      .catch(explained)
      .then((found) => isCurrent && setListing(found));
    return () => {
      isCurrent = false;
    };
  }, [version]);
  if (typeof listing !== "object") return <p class="muted">{listing}</p>;
  return (
    <ul>
      {listing.entries.map(({ name, is_folder }) => (
        <li key={name}>
          <Entry thread={thread} path={path + name} version={version} isFolder={is_folder} />
        </li>
      ))}
      {listing.left_out > 0 && <li class="muted">and {listing.left_out} more</li>}
    </ul>
  );
}

function Entry({ thread, path, version, isFolder }: Props & { isFolder: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const mention = () => {
    const before = thread.draft.replace(/\S$/, "$& ");
    thread.write(`${before}@${/\s/.test(path) ? `"${path}"` : path} `);
    document.querySelector<HTMLElement>(".composer textarea")?.focus();
  };
  return (
    <>
      <button
        type="button"
        class="quiet"
        title={isFolder ? path : `Mention ${path}`}
        aria-expanded={isFolder ? isOpen : undefined}
        onClick={isFolder ? () => setOpen(!isOpen) : mention}
      >
        {lastName(path)}
      </button>
      {isOpen && <Entries thread={thread} path={`${path}/`} version={version} />}
    </>
  );
}
