// Apart from screenshot.ts, because snapdom is large and a launched browser has no use for it.
import { snapdom } from "@zumer/snapdom";
import type { Handlers, Parts } from "../api";
import { failure } from "../failure";

declare module "../api" {
  interface Parts {
    rerender: { commands: Handlers<"rerender"> };
  }
}

const TRANSPARENT = "rgba(0, 0, 0, 0)";

export default function rerender(): Parts["rerender"] {
  return {
    commands: {
      async rerender({ area }) {
        try {
          const canvas = await snapdom.toCanvas(document.documentElement, {
            clip: area ?? "viewport",
            invalidate: true, // Or it may answer with its last picture.
            dpr: 1,
            exclude: "z1-panel",
            excludeMode: "remove",
            backgroundColor: pageColour(),
          });
          return { base64: canvas.toDataURL("image/png").split(",")[1] ?? "" };
        } catch (error) {
          throw failure("unsupported", `the page could not be re-rendered: ${error}`);
        }
      },
    },
  };
}

/** What the browser paints behind a page that is shorter than its window. */
function pageColour(): string {
  const roots = [document.documentElement, document.body].filter(Boolean);
  const colours = roots.map((root) => getComputedStyle(root).backgroundColor);
  const { colorScheme } = getComputedStyle(document.documentElement);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = colorScheme.includes("dark") && (prefersDark || !colorScheme.includes("light"));
  return colours.find((colour) => colour !== TRANSPARENT) ?? (isDark ? "#121212" : "#fff");
}
