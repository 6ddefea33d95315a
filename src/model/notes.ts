import { counted } from '../text/phrases.js';

/** A message from a run. Notes that differ only in their count are added together. */
export interface Note {
  /** `left_out` counts what was skipped on purpose. A `figure` is a count with no message. */
  level: 'warning' | 'left_out' | 'figure';
  code: string;
  message: string;
  /** With a unit, the message continues a count: "2 edges" + " have no SQL". */
  unit?: string;
  count: number;
}

export function warning(code: string, message: string): Note {
  return { level: 'warning', code, message, count: 1 };
}

export function countedWarning(code: string, count: number, unit: string, message: string): Note {
  return { level: 'warning', code, message, unit, count };
}

export function describeNote({ message, unit, count }: Note): string {
  return unit === undefined ? message : `${counted(count, unit)} ${message}`;
}
