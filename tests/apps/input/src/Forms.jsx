import { EditorContent, useEditor } from "@tiptap/react";
import StarterKit from "@tiptap/starter-kit";
import { useState } from "react";
import { useForm } from "react-hook-form";

export function Signup() {
  const { register, handleSubmit, formState } = useForm({ mode: "onBlur" });
  const [sent, send] = useState(null);
  return (
    <form onSubmit={handleSubmit(send)}>
      <label>
        Email <input {...register("email", { pattern: /@/ })} />
      </label>
      {formState.errors.email && <p role="alert">That is no address</p>}
      <label>
        Born <input type="date" {...register("born")} />
      </label>
      <label>
        Plan
        <select {...register("plan")}>
          <option value="f">Free</option>
          <option value="p">Pro</option>
        </select>
      </label>
      <label>
        <input type="checkbox" {...register("terms")} /> Terms
      </label>
      {["S", "L"].map((size) => (
        <label key={size}>
          <input type="radio" value={size} {...register("size")} /> Size {size}
        </label>
      ))}
      <button type="submit">Sign up</button>
      <output id="sent">{sent && JSON.stringify(sent)}</output>
    </form>
  );
}

export function Fields() {
  const [state, setState] = useState({ digits: "", level: "1", notes: "old", key: "" });
  const bind = (name, clean = (value) => value) => ({
    id: name,
    "aria-label": name,
    value: state[name],
    onChange: (event) => setState({ ...state, [name]: clean(event.target.value) }),
  });
  return (
    <section>
      <input {...bind("digits", (value) => value.replace(/\D/g, ""))} />
      <input type="range" {...bind("level")} />
      <textarea {...bind("notes")} />
      <input type="password" {...bind("key")} />
      <output id="state">{JSON.stringify([state.level, state.notes, state.key.length])}</output>
    </section>
  );
}

export function Editor() {
  const [html, setHtml] = useState("");
  const editor = useEditor({
    extensions: [StarterKit],
    content: "<p>First draft</p><p>Second line</p>",
    onUpdate: (update) => setHtml(update.editor.getHTML()),
  });
  return (
    <section>
      <EditorContent id="editor" editor={editor} />
      <output id="html">{html}</output>
    </section>
  );
}
