import type { ToolMessage } from "@ag-ui/client";

type Content = ToolMessage["content"];

export function textOf(content: Content): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export function Images({ content, alt }: { content: Content; alt: string }) {
  if (typeof content === "string") return null;
  return content.map(
    (part) =>
      part.type === "image" &&
      part.source.type === "data" && (
        <img alt={alt} src={`data:${part.source.mimeType};base64,${part.source.value}`} />
      ),
  );
}
