// A tab is one file in this folder and one line here.
import type { FunctionComponent } from "preact";
import type { Store, Topic } from "../store";
import { Activity } from "./activity";
import { Components } from "./components";
import { Console } from "./console";
import { Network } from "./network";
import { Rules } from "./rules";
import { Sweep } from "./sweep";

interface Tab {
  id: string;
  label: string;
  /** What the hub keeps up to date while the tab shows. */
  topic: Topic;
  View: FunctionComponent<{ store: Store }>;
}

export const TABS: [Tab, ...Tab[]] = [
  { id: "network", label: "Network", topic: "requests", View: Network },
  { id: "console", label: "Console", topic: "console", View: Console },
  { id: "rules", label: "Rules", topic: "rules", View: Rules },
  { id: "sweep", label: "Sweep", topic: "sweep", View: Sweep },
  { id: "components", label: "Components", topic: "summary", View: Components },
  { id: "activity", label: "Activity", topic: "activity", View: Activity },
];

export function tabNamed(id: string): Tab {
  return TABS.find((tab) => tab.id === id) ?? TABS[0];
}
