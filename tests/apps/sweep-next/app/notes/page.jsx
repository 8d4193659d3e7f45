import { addNote } from "./actions";
import More from "./More";

// The form comes with a second reply of the server's, which a visit must replay too.
export default async function Notes({ searchParams }) {
  const isOpen = "more" in (await searchParams);
  return (
    <main>
      <More />
      {isOpen && (
        <form action={addNote}>
          <input name="text" aria-label="Text" />
          <button type="submit">Add</button>
        </form>
      )}
    </main>
  );
}
