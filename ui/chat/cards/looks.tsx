// How each of Claude Code's tools is shown. The input is the model's, so it may be anything.

import type { ComponentChildren } from "preact";
import { Markdown } from "../chat/markdown";
import type { Json } from "../model/types";
import { Checklist } from "./checklist";
import { Diff } from "./diff";

export interface Look {
  verb: string;
  subject: string;
  body?: ComponentChildren;
  /** The body says it all, so the card starts open and a good result is left out. */
  speaksForItself?: boolean;
}

const text = (value: unknown) => (typeof value === "string" ? value : "");

/** `overwritten` is what a Write would replace. */
export function lookOf(tool: string, input: Json, folder: string, overwritten = ""): Look {
  const path = (value: unknown) => {
    const full = text(value);
    return full.startsWith(`${folder}/`) ? full.slice(folder.length + 1) : full;
  };
  const edit = (verb: string, before: unknown, after: unknown) => ({
    verb,
    subject: path(input.file_path) + (input.replace_all ? " (every match)" : ""),
    body: <Diff before={text(before)} after={text(after)} />,
    speaksForItself: true,
  });
  switch (tool) {
    case "Bash":
      return {
        verb: "Run",
        subject: text(input.description) || text(input.command),
        body: <pre class="command">{text(input.command)}</pre>,
      };
    case "Edit":
      return edit("Edit", input.old_string, input.new_string);
    case "Write":
      return edit("Write", overwritten, input.content);
    case "Read":
      return { verb: "Read", subject: path(input.file_path) };
    case "Grep":
    case "Glob":
      return {
        verb: "Search",
        subject: [text(input.pattern), path(input.path)].filter(Boolean).join(" in "),
      };
    case "WebSearch":
    case "ToolSearch":
      return { verb: "Search", subject: text(input.query) };
    case "WebFetch":
      return { verb: "Fetch", subject: text(input.url) };
    case "TodoWrite":
      return todos(Array.isArray(input.todos) ? input.todos : []);
    case "Agent":
    case "Task":
      return { verb: "Subagent", subject: text(input.description), body: prose(input.prompt) };
    case "ExitPlanMode":
      return { verb: "Plan", subject: "", body: prose(input.plan), speaksForItself: true };
    case "AskUserQuestion":
      return { verb: "Question", subject: text((input.questions as Json[])?.[0]?.question) };
    case "read_canvas":
      return { verb: "Read", subject: "the canvas" };
    case "clear_canvas":
      return { verb: "Clear", subject: text(input.id) || "the canvas" };
  }
  const body = Object.keys(input).length > 0 && <pre>{JSON.stringify(input, null, 2)}</pre>;
  if (tool.startsWith("show_")) {
    const kind = tool.slice("show_".length).replace("_", " ");
    return { verb: "Show", subject: [kind, text(input.title)].filter(Boolean).join(": "), body };
  }
  return {
    verb: tool.replace(/^mcp__z1__/, "").replace(/^mcp__(.+?)__/, "$1: "),
    subject: Object.values(input).map(text).filter(Boolean).join(" "),
    body,
  };
}

function prose(value: unknown) {
  return <Markdown text={text(value)} />;
}

function todos(list: (Json | null)[]): Look {
  const items = list.map((todo) => ({
    label: text(todo?.content),
    status: text(todo?.status) || "pending",
  }));
  const done = items.filter(({ status }) => status === "completed").length;
  return {
    verb: "Todos",
    subject: `${done} of ${items.length} done`,
    body: <Checklist items={items} />,
    speaksForItself: true,
  };
}
