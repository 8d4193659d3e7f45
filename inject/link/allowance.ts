/** A token bucket: `burst` at once, then `perSecond`. */
export function allowance(now: () => number, burst: number, perSecond: () => number) {
  let tokens = burst;
  let countedAt = now();
  return function take(): boolean {
    const time = now();
    tokens = Math.min(burst, tokens + ((time - countedAt) / 1000) * perSecond());
    countedAt = time;
    if (tokens < 1) return false;
    tokens -= 1;
    return true;
  };
}
