import { useCallback } from "preact/hooks";
import * as z from "zod";
import { defineWidget } from "./kind";

export const html = defineWidget(
  "html",
  "your own HTML in a sandbox. Inline scripts and styles work; nothing loads from the network.",
  z.object({ html: z.string(), height: z.number().min(40).max(2000).default(320) }),
  ({ props }) => {
    // Only once: a document that the HTML navigates to gets nothing.
    const fill = (frame: HTMLIFrameElement | null) => {
      const post = () => frame?.contentWindow?.postMessage(props.html, "*");
      frame?.addEventListener("load", post, { once: true });
    };
    return (
      <iframe
        key={props.html}
        ref={useCallback(fill, [props.html])}
        title="HTML by Claude"
        src="frame"
        sandbox="allow-scripts"
        height={props.height}
        data-html={props.html}
      />
    );
  },
);
