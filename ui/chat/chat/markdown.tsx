import purify from "dompurify";
import { Marked } from "marked";
import { useMemo } from "preact/hooks";

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

// HTML stays text. An image becomes a link, since loading one would send its address somewhere.
const marked = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ href, text }) => `<a href="${escaped(href)}">${escaped(text || href)}</a>`,
  },
});

purify.addHook("afterSanitizeAttributes", (node) => {
  if (node.tagName !== "A") return;
  if (!/^(https?|mailto):/i.test(node.getAttribute("href") ?? "")) node.removeAttribute("href");
  node.setAttribute("target", "_blank");
  node.setAttribute("rel", "noreferrer");
});

export function Markdown({ text }: { text: string }) {
  const __html = useMemo(() => purify.sanitize(marked.parse(text, { async: false })), [text]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html }} />;
}
