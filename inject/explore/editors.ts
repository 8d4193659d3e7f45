// The controls of a text editor that only format its text.
import { lineage } from "../dom/tree";

const TOOLBARS = `.ql-toolbar, .tox-editor-header, .ck-toolbar, .editor-toolbar, trix-toolbar,
  .toastui-editor-toolbar, .toastui-editor-mode-switch, .w-md-editor-toolbar, .mdxeditor-toolbar,
  .fr-toolbar, .note-toolbar, markdown-toolbar`;
const FORMATS =
  /^(toggle |text )?(bold|italic|underline|strike\w*|highlight\w*|(block ?)?quote|(inline )?code( block)?|h\d|heading ?\d?|paragraph|normal text|(bullet\w*|numbered|(un)?ordered|check|task)? ?list( \w+)?|align \w+|undo ?\d?|redo ?\d?)( icon)?$/i;
const LEVELS_TO_ITS_EDITOR = 6;

/** An editor such as Tiptap or Lexical leaves its toolbar to the app. */
export function onlyFormats(control: Element, name: string): boolean {
  const box = lineage(control).slice(0, LEVELS_TO_ITS_EDITOR).at(-1);
  const isOfTheApp = FORMATS.test(name) && box?.querySelector("[contenteditable=true]");
  return Boolean(isOfTheApp || control.parentElement?.closest(TOOLBARS));
}
