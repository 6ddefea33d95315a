import { InvalidArgumentError } from 'commander';
import { encodingNamed } from '../text/encodings.js';

export function wholeNumber(
  lowest: number,
  highest = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  const range =
    highest === Number.MAX_SAFE_INTEGER ? `of ${lowest} or more` : `from ${lowest} to ${highest}`;

  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= lowest && Number(text) <= highest)
      return Number(text);

    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function numberBetween(lowest: number, highest: number): (text: string) => number {
  return (text) => {
    if (Number(text) >= lowest && Number(text) <= highest) return Number(text);

    throw new InvalidArgumentError(`Give a number from ${lowest} to ${highest}.`);
  };
}

export function encodingName(text: string): string {
  const name = encodingNamed(text);
  if (name !== undefined) return name;

  throw new InvalidArgumentError('Give an encoding such as utf-8, windows-1252 or shift_jis.');
}

export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
