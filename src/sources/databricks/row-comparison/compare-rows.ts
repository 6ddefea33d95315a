import { randomUUID } from 'node:crypto';
import { raw, type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { collect } from '../../../model/collections.js';
import { parseDataType } from '../../../model/data-types.js';
import { isKind, LakemapError } from '../../../model/errors.js';
import { hasSparkVariable, quoteTable, type TableName } from '../../../model/names.js';
import type { RowComparison, RowComparisonRequest } from '../../../model/row-comparison.js';
import { listedBriefly } from '../../../text/phrases.js';
import type { WarehouseConfig } from '../config/settings.js';
import { sourceName } from '../map-names.js';
import type { RestClient } from '../rest/client.js';
import { KeepsFailing, StatementError } from '../statement-faults.js';
import type { Row } from '../system-tables.js';
import type { WarehouseConnection } from '../warehouse/connection.js';
import { comparisonQuery, type TableToCompare } from './comparison-query.js';
import { whyRowsMayBeHidden } from './filters-and-masks.js';

interface ComparisonParts {
  source: WarehouseConfig;
  connection: WarehouseConnection;
  client: RestClient;
}

const count = z.string().regex(/^\d+$/).transform(Number);

const identityReply = z.tuple([z.object({ principal: z.string() })]);
const columnsReply = z.array(z.object({ col_name: z.string(), data_type: z.string() }));
const countsReply = z.tuple([
  z.object({ copy_rows: count, keeper_rows: count, shared_rows: count }),
]);

/** Compares two tables inside the warehouse. It throws only for a fault that any pair would meet. */
export async function compareRows(
  request: RowComparisonRequest,
  parts: ComparisonParts,
): Promise<RowComparison> {
  try {
    return await compare(request, parts);
  } catch (thrown) {
    // A scan that failed is not tried again, since each try would cost as much as the first.
    const error = isFailedStatement(thrown)
      ? thrown
      : await parts.connection.isolateFailure(thrown);

    if (isKind(error, 'denied') && !(error instanceof KeepsFailing))
      return {
        problem: `${error.message} Ask for SELECT on both tables, with USE CATALOG and USE SCHEMA.`,
      };
    if (isFailedStatement(error) || isKind(error, 'denied', 'missing', 'too-large'))
      return { problem: error.message };

    throw error;
  }
}

async function compare(
  request: RowComparisonRequest,
  { source, connection, client }: ComparisonParts,
): Promise<RowComparison> {
  const select = async (query: Sql): Promise<Row[]> =>
    (await collect(connection.query(query))).flat();

  const ask = async <Reply>(schema: z.ZodType<Reply>, query: Sql): Promise<Reply> => {
    const reply = schema.safeParse(await select(query));
    if (reply.success) return reply.data;

    throw new LakemapError('missing', 'The warehouse gave a reply of an unexpected shape.');
  };

  // A column may have been added since the harvest, and must not be overlooked.
  const describe = async (table: TableName): Promise<TableToCompare> => {
    const name = sourceName(table, source.reads);
    const rows = await ask(
      columnsReply,
      toQuery(`DESCRIBE QUERY SELECT * FROM ${quoteTable(name)}`),
    );

    return {
      name,
      columns: rows.map((row) => ({ name: row.col_name, type: parseDataType(row.data_type) })),
    };
  };

  const [{ principal }] = await ask(identityReply, raw('SELECT current_user() AS principal'));
  const copy = await describe(request.copy);
  const keeper = await describe(request.keeper);

  const { text, leftOut } = comparisonQuery([copy, keeper], request.renames);
  if (text === undefined)
    return { problem: `None of its columns can be compared: ${listedBriefly(leftOut, 3)}.` };

  const query = toQuery(text);

  for (const { name } of [copy, keeper]) {
    const problem = await whyRowsMayBeHidden(name, { select, client, principal });
    if (problem) return { problem };
  }

  const scan = {
    id: randomUUID(),
    principal,
    tables: [copy, keeper].map(({ name }) => `${name.catalog}.${name.schema}.${name.table}`),
    from: Date.now(),
  };

  // If this process dies, the statement may run on until the warehouse ends it.
  await request.recordScan({ ...scan, to: scan.from + source.statementTimeoutSeconds * 1000 });

  const reply = await ask(countsReply, query).catch(async (error: unknown) => {
    if (error instanceof StatementError) await request.recordScan({ ...scan, to: Date.now() });
    if (isFailedStatement(error) && isAboutData(error)) return error;

    throw error;
  });
  if (reply instanceof StatementError) return { problem: scanFailure(reply) };

  const [counts] = reply;
  await request.recordScan({ ...scan, to: Date.now() });

  return {
    rows: counts.copy_rows,
    keeperRows: counts.keeper_rows,
    sharedRows: counts.shared_rows,
    comparedColumns: copy.columns.length - leftOut.length,
    keeperColumns: keeper.columns.length,
    leftOut,
  };
}

function toQuery(text: string): Sql {
  if (hasSparkVariable(text))
    throw new LakemapError('missing', 'A name in one of the tables cannot be quoted safely.');

  return raw(text);
}

function isFailedStatement(error: unknown): error is StatementError {
  return error instanceof StatementError && error.kind !== 'busy';
}

function isAboutData(error: StatementError): boolean {
  return !isKind(error, 'denied', 'missing', 'too-large');
}

/** The warehouse's message can quote the value that it could not read, so only its error class is kept. */
function scanFailure({ message }: StatementError): string {
  const errorClass = /\[[A-Z][A-Z_.\d]+\]/.exec(message)?.[0];

  return `The scan failed${errorClass ? ` with ${errorClass}` : ''}. The warehouse's query history has the message.`;
}
