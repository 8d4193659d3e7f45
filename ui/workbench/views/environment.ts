// The surroundings that a view is told about.
import type { Runtime } from "../protocol";
import { savedStore } from "../store";

export const DISPLAY_MODES = ["inline", "fullscreen", "pip"] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];
export type Device = "desktop" | "tablet" | "mobile";

export interface Environment {
  runtime: Runtime;
  displayMode: DisplayMode;
  theme: "light" | "dark";
  locale: string;
  device: Device;
  hover: boolean;
  touch: boolean;
  insets: { top: number; right: number; bottom: number; left: number };
  maxHeight: number;
}

export const environment = savedStore<Environment>("environment", {
  runtime: "mcp",
  displayMode: "inline",
  theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
  locale: navigator.language,
  device: "desktop",
  hover: true,
  touch: false,
  insets: { top: 0, right: 0, bottom: 0, left: 0 },
  maxHeight: 600,
});
environment.patch({ displayMode: "inline" });

export function chooseDevice(device: Device): void {
  environment.patch({ device, hover: device === "desktop", touch: device !== "desktop" });
}

/** As BCP 47 spells it; undefined for what is no locale, on which a view's `Intl` would throw. */
export function canonicalLocale(typed: string): string | undefined {
  try {
    return Intl.getCanonicalLocales(typed.trim().replaceAll("_", "-"))[0];
  } catch {
    return undefined;
  }
}
