// The controls of a text editor that only format its text.
import { lineage } from "../dom/tree";

export const EDITORS_TOOLBARS = `.ql-toolbar, .tox-editor-header, .ck-toolbar, .editor-toolbar, trix-toolbar,
  .toastui-editor-toolbar, .toastui-editor-mode-switch, .w-md-editor-toolbar, .mdxeditor-toolbar,
  .fr-toolbar, .note-toolbar, markdown-toolbar`;
const FORMATS =
  /^(toggle |text )?(bold|italic|underline|strike\w*|highlight\w*|(block ?)?quote|(inline )?code( block)?|h\d|heading ?\d?|paragraph|normal text|(bullet\w*|numbered|(un)?ordered|check|task)? ?list( ordered| todo| checks)?|align \w+|undo ?\d?|redo ?\d?)( icon)?$/i;
const FEWEST_IN_A_BAR = 4;
const LEVELS_TO_ITS_EDITOR = 6;

/** An editor such as Tiptap or Lexical leaves its toolbar to the app. */
export function onlyFormats(control: Element, name: string): boolean {
  const above = FORMATS.test(name) ? lineage(control).slice(1, LEVELS_TO_ITS_EDITOR) : [];
  const bar = above.find((each) => each.querySelectorAll("button").length >= FEWEST_IN_A_BAR);
  const isBeside = (box: Element) => box.querySelector("[contenteditable=true]");
  return Boolean(bar && !isBeside(bar) && above.some(isBeside));
}
