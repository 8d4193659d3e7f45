"use client";

/** Draws hydration out while a test asks for it, in steps between which React takes messages. */
export function Dawdler({ steps = 200 }) {
  if (!globalThis.dawdling || steps === 0) return null;
  globalThis.dawdling.hasBegun = true;
  const end = performance.now() + 20;
  while (performance.now() < end);
  return <Dawdler steps={steps - 1} />;
}
