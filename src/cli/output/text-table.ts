import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { largest } from '../../model/collections.js';
import type { Cell } from '../../text/grid.js';
import { formatCount, truncate } from '../../text/phrases.js';
import { oneLine, printable } from '../../text/printable.js';

export interface TableLayout {
  headings?: string[];
  indent?: number;
  /** On a terminal, the last column is cut to fit this width. */
  width?: number | undefined;
}

const GAP = '  ';
const NARROWEST_LAST_COLUMN = 24;

/** A longer cell, such as a large struct's type, overflows its own row and does not widen the column. */
const WIDEST_COLUMN = 200;

/** Aligned columns, with numbers to the right. */
export function textTable(
  rows: Cell[][],
  { headings, indent = 0, width = Number.POSITIVE_INFINITY }: TableLayout = {},
): string {
  const lines = [
    ...(headings ? [headings.map((heading) => heading.toUpperCase())] : []),
    ...rows.map((row) => row.map(toText)),
  ];

  const columns = (lines[0] ?? []).map((_, index) => {
    const widths = lines.map((line) => widthOf(line[index] ?? ''));

    return {
      width: largest(widths.filter((each) => each <= WIDEST_COLUMN)) ?? 0,
      isNumeric: rows.some((row) => typeof row[index] === 'number'),
    };
  });

  const render = (line: string[]): string => {
    const cells = line.map((text, index) => {
      const padding = ' '.repeat(Math.max(0, (columns[index]?.width ?? 0) - widthOf(text)));

      return columns[index]?.isNumeric ? padding + text : text + padding;
    });

    const last = cells.pop()?.trimEnd() ?? '';
    const start = ' '.repeat(indent) + cells.map((cell) => cell + GAP).join('');
    const room = Math.max(NARROWEST_LAST_COLUMN, width - widthOf(start));

    return `${(start + truncate(last, room)).trimEnd()}\n`;
  };

  return lines.map(render).join('');
}

/** A blank line, a heading and its body. Nothing if the body is empty. */
export function section(heading: string, body: string): string {
  return body === '' ? '' : `\n${printable(heading)}\n${body}`;
}

/** A table for the body of a section. Nothing if it has no rows. */
export function sectionTable(rows: Cell[][], headings: string[]): string {
  return rows.length === 0 ? '' : textTable(rows, { headings, indent: 2 });
}

export function indented(text: string, indent = 2): string {
  return `${printable(text)
    .trimEnd()
    .replace(/^(?=.)/gm, ' '.repeat(indent))}\n`;
}

/** Sentences, broken between words to fit a terminal. */
export function paragraph(text: string, indent: number, width = Number.POSITIVE_INFINITY): string {
  const room = Math.max(NARROWEST_LAST_COLUMN, width - indent);

  return indented(Number.isFinite(room) ? wrapAnsi(oneLine(text), room) : oneLine(text), indent);
}

export function bullets(items: string[]): string {
  return items.map((item) => `  - ${oneLine(item)}\n`).join('');
}

/** `2026-01-31T09:30:00.000Z` as `2026-01-31 09:30 UTC`. */
export function shortTime(iso: string | null): string | null {
  return iso && `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

/** `stringWidth` takes quadratic time, so a very long text is measured by its length. */
function widthOf(text: string): number {
  return text.length > WIDEST_COLUMN ? text.length : stringWidth(text);
}

function toText(cell: Cell): string {
  if (typeof cell === 'number') return formatCount(cell);

  return oneLine(String(cell ?? ''));
}
