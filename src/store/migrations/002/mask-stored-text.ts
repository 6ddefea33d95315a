import type { Kysely } from 'kysely';
import { maskInSql } from '../../../credentials/in-sql.js';
import { maskCredentials } from '../../../credentials/mask-credentials.js';
import { edgeKey } from '../../../features/lineage/store/edges.js';
import {
  purgeStatements,
  putStatements,
  readStatements,
  statementId,
} from '../../../features/lineage/store/statements.js';
import type { Edge, EdgeOrigin, LineageNode } from '../../../model/lineage.js';
import { maskLiterals } from '../../../sql/mask.js';
import { digest } from '../../../text/digest.js';
import { walk } from '../../batches.js';
import type { Db } from '../../schema.js';

type Row = { id: number; body: string } & Record<string, string | number | null>;

/** By table, the columns beside the body that can hold a location. */
const LOCATION_COLUMNS = {
  scope: [],
  inventory: ['location'],
  observation: ['from_node', 'to_node'],
  alias: ['identity'],
  table_activity: ['key'],
  duplicate_group: [],
};

const HISTORY_ORIGINS: EdgeOrigin[] = ['system_table', 'lineage_api', 'parsed_statement'];

const PAGE_SIZE = 500;

/**
 * Format 1 kept statements with their literals, and credentials wherever a source had them. The
 * config is not known here, so every statement is masked. If the config wants them whole, the next
 * harvest reads them again.
 */
export async function maskStoredText(db: Db): Promise<void> {
  // Only an unfinished run has these, and it will be rolled back.
  for (const table of ['spool', 'checkpoint'] as const) await db.deleteFrom(table).execute();

  await maskStatements(db);
  await maskEdges(db);
  await maskMessages(db);

  for (const [table, columns] of Object.entries(LOCATION_COLUMNS)) {
    await rewriteRows(db, table, (row) => ({
      body: JSON.stringify(maskCredentials(JSON.parse(row.body))),
      ...Object.fromEntries(
        columns.map((column) => [column, maskCredentials(row[column] ?? null)]),
      ),
    }));
  }
}

/** A statement's id is a digest of its text, so the masked text gets a new one, and rows follow it. */
async function maskStatements(db: Db): Promise<void> {
  const fromHistory = db
    .selectFrom('observation')
    .select('statement_id')
    .where('origin', 'in', HISTORY_ORIGINS)
    .union(db.selectFrom('usage').select('statement_id'));

  const history = new Set((await fromHistory.execute()).map((row) => row.statement_id));
  const newIds = new Map<unknown, string>();

  const idsAfter = (id: string): Promise<{ id: string }[]> =>
    db
      .selectFrom('statement')
      .select('id')
      .where('id', '>', id)
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute();

  for await (const { rows } of walk('', idsAfter, ({ id }) => id)) {
    const texts: string[] = [];

    for (const [id, sql] of await readStatements(
      db,
      rows.map(({ id }) => id),
    )) {
      const masked = history.has(id) ? maskLiterals(maskInSql(sql)) : maskInSql(sql);
      if (masked === sql) continue;

      texts.push(masked);
      newIds.set(id, statementId(masked));
    }

    await putStatements(db, texts);
  }

  for (const table of ['observation', 'usage', 'edge_activity']) {
    await rewriteRows(db, table, ({ statement_id: id, body }) => {
      if (typeof id !== 'string') return {};

      const newId = newIds.get(id) ?? id;
      const content = JSON.parse(body.replaceAll(id, newId)) as { statement?: object };

      // Without this mark, a harvest takes the statement for an unmasked one and drops it.
      if (content.statement && history.has(id))
        content.statement = { ...content.statement, isMasked: true };

      return { statement_id: newId, body: JSON.stringify(content) };
    });
  }

  await purgeStatements(db);
}

/** A location is its node's name, and the start of that name is in the edge's key. */
async function maskEdges(db: Db): Promise<void> {
  const newKeys = new Map<unknown, string>();

  const masked = (node: LineageNode): LineageNode =>
    node.kind === 'location' ? { ...node, name: maskCredentials(node.name) } : node;

  await rewriteRows(db, 'edge', (row) => {
    const stored = JSON.parse(row.body) as Edge;
    const edge = { ...stored, source: masked(stored.source), target: masked(stored.target) };

    const body = JSON.stringify(edge);
    if (body === row.body) return {};

    newKeys.set(row.key, edgeKey(edge));

    return {
      body,
      key: edgeKey(edge),
      ...maskCredentials({ from_node: row.from_node, to_node: row.to_node }),
    };
  });

  if (newKeys.size > 0)
    await rewriteRows(db, 'edge_activity', ({ key }) => ({ key: newKeys.get(key) ?? key }));
}

async function maskMessages(db: Db): Promise<void> {
  for (const { message } of await db.selectFrom('note').select('message').distinct().execute()) {
    const masked = maskCredentials(message);

    if (masked !== message)
      await db
        .updateTable('note')
        .set({ message: masked })
        .where('message', '=', message)
        .execute();
  }
}

/** Goes through every version in a versioned table, and writes only the rows that change. */
async function rewriteRows(
  db: Db,
  table: string,
  rewrite: (row: Row) => Partial<Row>,
): Promise<void> {
  const anyTable = db as unknown as Kysely<Record<string, Row>>;

  const rowsAfter = (id: number): Promise<Row[]> =>
    anyTable
      .selectFrom(table)
      .selectAll()
      .where('id', '>', id)
      .orderBy('id')
      .limit(PAGE_SIZE)
      .$castTo<Row>()
      .execute();

  for await (const { rows } of walk(0, rowsAfter, ({ id }) => id)) {
    for (const row of rows) {
      const changes = rewrite(row);
      if (Object.entries(changes).every(([column, value]) => row[column] === value)) continue;

      await anyTable
        .updateTable(table)
        .set({ ...changes, hash: digest(changes.body ?? row.body) })
        .where('id', '=', row.id)
        .execute();
    }
  }
}
