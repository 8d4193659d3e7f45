import * as z from "zod";
import { Markdown } from "../chat/markdown";
import { defineWidget } from "./kind";

export const text = defineWidget(
  "text",
  "a document in Markdown.",
  z.object({ markdown: z.string() }),
  ({ props }) => <Markdown text={props.markdown} />,
);
