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
  /** The last column goes on in further lines, and is not cut. */
  wraps?: boolean;
}

const GAP = '  ';
const HANGING_INDENT = 4;
const NARROWEST_LAST_COLUMN = 24;
const NARROWEST_WRAPPED_COLUMN = 50;

/** A longer cell, such as a large struct's type, overflows its own row and does not widen the column. */
const WIDEST_COLUMN = 200;

/** Aligned columns, with numbers to the right. On a narrow terminal, each row takes several lines. */
export function textTable(
  rows: Cell[][],
  { headings, indent = 0, width = Number.POSITIVE_INFINITY, wraps }: TableLayout = {},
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

  const starts = lineStarts(
    columns.map((column) => column.width),
    width - indent,
    wraps,
  );

  const render = (line: string[]): string => {
    const cells = line.map((text, index) => {
      const padding = ' '.repeat(Math.max(0, (columns[index]?.width ?? 0) - widthOf(text)));

      return columns[index]?.isNumeric ? padding + text : text + padding;
    });

    return starts
      .map((from, part) =>
        renderLine(
          cells.slice(from, starts[part + 1]),
          indent + (part > 0 ? HANGING_INDENT : 0),
          part === starts.length - 1,
        ),
      )
      .filter((text, part) => part === 0 || text.trim() !== '')
      .join('');
  };

  const renderLine = (cells: string[], indent: number, isLast: boolean): string => {
    const last = cells.pop()?.trimEnd() ?? '';
    const start = ' '.repeat(indent) + cells.map((cell) => cell + GAP).join('');
    const room = Math.max(NARROWEST_LAST_COLUMN, width - widthOf(start));

    if (last.length <= room || (cells.length === 0 && !isLast))
      return `${(start + last).trimEnd()}\n`;
    if (!wraps) return `${start}${truncate(last, room)}\n`;

    // A narrow column would break names apart, so its text starts on a line of its own.
    return room < NARROWEST_WRAPPED_COLUMN
      ? `${start.trimEnd()}\n${paragraph(last, indent + 4, width)}`
      : start + paragraph(last, widthOf(start), width).trimStart();
  };

  return lines.map(render).join('');
}

/** The columns at which a row's lines start, so that the terminal need not break one in mid-word. */
function lineStarts(widths: number[], room: number, wraps = false): number[] {
  const starts = [0];
  let used = 0;

  for (const [index, width] of widths.entries()) {
    const isLast = index === widths.length - 1;
    const needed = isLast ? Math.min(width, wraps ? 0 : NARROWEST_LAST_COLUMN) : width;

    if (index > 0 && needed > 0 && used + needed > room) {
      starts.push(index);
      used = HANGING_INDENT;
    }

    used += width + GAP.length;
  }

  return starts;
}

/** A blank line, a heading and its body. Nothing if the body is empty. */
export function section(heading: string, body: string): string {
  return body === '' ? '' : `\n${printable(heading)}\n${body}`;
}

/** A table for the body of a section. Nothing if it has no rows. */
export function sectionTable(rows: Cell[][], headings: string[], width?: number): string {
  return rows.length === 0 ? '' : textTable(rows, { headings, indent: 2, width, wraps: true });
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
