import { useState } from "preact/hooks";
import * as z from "zod";
import type { Edit } from "../model/types";
import { defineWidget, type WidgetKind } from "./kind";

export function tabsOf(kinds: WidgetKind[]): WidgetKind {
  const named = (name: string) => kinds.find(({ kind }) => kind === name);
  const tab = z
    .object({
      label: z.string(),
      kind: z.enum(kinds.map(({ kind }) => kind)),
      props: z.record(z.string(), z.unknown()).describe("The arguments of show_<kind>"),
    })
    .superRefine(({ kind, props }, context) => {
      for (const { message, path } of named(kind)?.schema.safeParse(props).error?.issues ?? []) {
        context.addIssue({ code: "custom", message, path: ["props", ...path] });
      }
    });
  return defineWidget(
    "tabs",
    "several widgets, each under a tab.",
    z.object({ tabs: z.array(tab).min(1).max(20) }),
    ({ props: { tabs }, change, isStill }) => {
      const [chosen, choose] = useState(0);
      const current = Math.min(chosen, tabs.length - 1);
      return (
        <>
          <div class="tabs" role="tablist" hidden={isStill}>
            {tabs.map(({ label }, place) => (
              <button
                type="button"
                role="tab"
                aria-selected={place === current}
                onClick={() => choose(place)}
              >
                {label}
              </button>
            ))}
          </div>
          {tabs.map((each, place) => {
            const View = named(each.kind)?.View;
            const edit = (inner: Edit) =>
              change(({ tabs }) => {
                const tab = tabs[place];
                if (tab?.label !== each.label || tab.kind !== each.kind) return;
                const edits = inner(tab.props);
                const props = { ...tab.props, ...edits };
                return edits && { tabs: tabs.with(place, { ...tab, props }) };
              });
            return (
              <div role="tabpanel" aria-label={each.label} hidden={!isStill && place !== current}>
                {isStill && <h3>{each.label}</h3>}
                {View && <View props={each.props} change={edit} isStill={isStill} />}
              </div>
            );
          })}
        </>
      );
    },
  );
}
