import { sortBy } from 'es-toolkit/array';
import { z } from 'zod';
import type { Column, ViewContent } from '../../model/inventory.js';
import { glueCatalogName, type TableName } from '../../model/names.js';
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

const TABLE_ARN = /^arn:[^:]*:glue:([^:]+):(\d+):table\/([^/]+)\/([^/]+)$/;

const prestoView = z.object({
  originalSql: z.string(),
  catalog: text,
  schema: text,
  columns: z.array(z.object({ name: z.string(), type: text })).catch([]),
});

export function decodeView(table: TableReply): DecodedView {
  const { content, ...rest } = decodeText(table);
  const baseTables = table.ViewDefinition?.SubObjects.flatMap(toTableName) ?? [];

  return { content: baseTables.length > 0 ? { ...content, baseTables } : content, ...rest };
}

function toTableName(arn: string): TableName | [] {
  const [, region, account, schema, table] = TABLE_ARN.exec(arn) ?? [];

  return region && account && schema && table
    ? { catalog: glueCatalogName({ region, account }), schema, table }
    : [];
}

function decodeText(table: TableReply): DecodedView {
  // Redshift's text comes last, since it names external schemas of its own and not Glue's databases.
  const [represented] = sortBy(
    table.ViewDefinition?.Representations.filter((each) => each.ViewOriginalText) ?? [],
    [({ IsStale }) => IsStale, ({ Dialect }) => Dialect === 'REDSHIFT'],
  );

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
    const { originalSql, catalog, schema, columns } = prestoView.parse(
      JSON.parse(Buffer.from(base64, 'base64').toString()),
    );

    return {
      content: {
        definition: originalSql,
        dialect: 'trino',
        defaultSchema: schema,
        catalogAlias: catalog,
      },
      columns:
        columns.length > 0
          ? columns.map(({ name, type }) => ({ name, type: type ?? null, nullable: true }))
          : undefined,
    };
  } catch {
    return { content: { definition: null }, isBroken: true };
  }
}
