import { z } from 'zod';
import type { Column, ViewContent } from '../../model/inventory.js';
import { type TableReply, text } from './replies.js';

export interface DecodedView {
  content: ViewContent;
  /** Only an Athena view's encoded text lists its columns. */
  columns?: Column[];
  isBroken?: boolean;
}

const PRESTO_MARKER = /^\s*\/\*\s*Presto (?:Materialized )?View(?::([^*]*))?/;

const DIALECTS = new Map<string, ViewContent['dialect']>([
  ['ATHENA', 'trino'],
  ['SPARK', 'spark'],
  ['REDSHIFT', 'redshift'],
]);

const prestoView = z.object({
  originalSql: z.string(),
  schema: text,
  columns: z.array(z.object({ name: z.string(), type: text })).catch([]),
});

export function decodeView(table: TableReply): DecodedView {
  const represented = table.ViewDefinition?.Representations.find((each) => each.ViewOriginalText);

  const written = represented?.ViewOriginalText ?? table.ViewOriginalText ?? table.ViewExpandedText;
  if (written === undefined) return { content: { definition: null } };

  const marked = PRESTO_MARKER.exec(written);
  if (marked) return decodePresto(marked[1] ?? '');

  return {
    content: { definition: written, dialect: DIALECTS.get(represented?.Dialect ?? '') ?? 'spark' },
  };
}

function decodePresto(base64: string): DecodedView {
  try {
    const { originalSql, schema, columns } = prestoView.parse(
      JSON.parse(Buffer.from(base64, 'base64').toString()),
    );

    return {
      content: { definition: originalSql, dialect: 'trino', defaultSchema: schema },
      columns:
        columns.length > 0
          ? columns.map(({ name, type }) => ({ name, type: type ?? null, nullable: true }))
          : undefined,
    };
  } catch {
    return { content: { definition: null }, isBroken: true };
  }
}
