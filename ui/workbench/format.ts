export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function clock(at: number, withMilliseconds = false): string {
  const fractionalSecondDigits = withMilliseconds ? 3 : undefined;
  const two = "2-digit";
  const parts = { hour: two, minute: two, second: two, fractionalSecondDigits } as const;
  return new Date(at).toLocaleTimeString("en-GB", parts);
}

export function shortened(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
