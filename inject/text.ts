/** At most `limit` code units from the start, and never half of a surrogate pair. */
export function cut(text: string, limit: number): string {
  return text.length > limit ? text.slice(0, limit).replace(/[\ud800-\udbff]$/, "") : text;
}
