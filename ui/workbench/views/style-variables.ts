// The theme that an MCP Apps view is offered. It falls back on its own for what is left out.

const COLOURS = {
  "background-primary": ["#ffffff", "#1b1d22"],
  "background-secondary": ["#f5f6f8", "#24272e"],
  "background-tertiary": ["#eceef2", "#2d313a"],
  "background-inverse": ["#1c2029", "#e6e8ed"],
  "background-info": ["#e8edff", "#273050"],
  "background-danger": ["#fdeceb", "#3d2224"],
  "background-success": ["#e3f5ea", "#1c3327"],
  "background-warning": ["#fff2d6", "#3a2f18"],
  "text-primary": ["#1c2029", "#e6e8ed"],
  "text-secondary": ["#5a6272", "#a3aab8"],
  "text-tertiary": ["#6b7383", "#8b93a3"],
  "text-inverse": ["#ffffff", "#1b1d22"],
  "text-info": ["#3355d9", "#8fa8ff"],
  "text-danger": ["#b3261e", "#ff9c94"],
  "text-success": ["#146c3a", "#6fd69a"],
  "text-warning": ["#854d00", "#f5c05e"],
  "border-primary": ["#c5cad4", "#4a505d"],
  "border-secondary": ["#e1e4ea", "#343842"],
  "ring-primary": ["#3355d9", "#8fa8ff"],
};

export function styleVariables(theme: "light" | "dark"): Record<string, string> {
  const colours = Object.entries(COLOURS).map(([name, [light, dark]]) => [
    `--color-${name}`,
    theme === "light" ? light : dark,
  ]);
  return {
    ...Object.fromEntries(colours),
    "--font-sans": "system-ui, sans-serif",
    "--font-mono": "ui-monospace, monospace",
  };
}
