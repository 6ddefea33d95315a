import { closest, distance } from 'fastest-levenshtein';

/** " Did you mean X?" when one of the candidates is a few keystrokes away, else nothing. */
export function didYouMean(typed: string, candidates: string[]): string {
  if (candidates.length === 0) return '';

  const nearest = closest(typed, candidates);
  const tolerance = Math.min(3, Math.ceil(typed.length / 3));

  return distance(typed, nearest) <= tolerance ? ` Did you mean ${nearest}?` : '';
}
