import { InvalidArgumentError, Option } from 'commander';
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

function encodingName(text: string): string {
  const name = encodingNamed(text);
  if (name !== undefined) return name;

  throw new InvalidArgumentError('Give an encoding such as utf-8, windows-1252 or shift_jis.');
}

export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function variableAssignment(
  text: string,
  earlier: ReadonlyMap<string, string> = new Map(),
): Map<string, string> {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Give NAME=VALUE, such as catalog=prod.');

  return new Map(earlier).set(text.slice(0, equals), text.slice(equals + 1));
}

export const fromOption = (): Option =>
  new Option('--from <dir>', "an export folder, in place of the config's sources");
export const encodingOption = (): Option =>
  new Option('--encoding <name>', 'of the files in that folder (default: utf-8)').argParser(
    encodingName,
  );
export const sourceOption = (): Option =>
  new Option('--source <name>', 'only this source; can be repeated')
    .argParser(repeatable)
    .conflicts('from');
