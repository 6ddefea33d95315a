/** The Jaccard index, and 0 for two empty sets. */
export function jaccard(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared += 1;

  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/** Rounds half to even, as Python does, so that scores can be compared with those of Python tools. */
export function roundTo(value: number, decimals: number): number {
  const scale = 10 ** decimals;

  // Only a value close to half way needs the slower, exact method below.
  const nearest = Math.round(value * scale);
  if (Math.abs(value * scale - nearest) < 0.49) return nearest / scale;

  // A double is exactly half way only if it is an odd multiple of 2^-(decimals + 1).
  const isHalfWay = (value * 2 ** (decimals + 1)) % 2 === 1;

  return isHalfWay
    ? (2 * Math.round((value * scale) / 2)) / scale
    : Number(value.toFixed(decimals));
}

export function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}
