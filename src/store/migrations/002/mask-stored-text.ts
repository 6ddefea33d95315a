import { sql } from 'kysely';
import { maskInSql } from '../../../credentials/in-sql.js';
import { maskCredentials } from '../../../credentials/mask-credentials.js';
import { maskLiterals } from '../../../sql/mask.js';
import { digest, digestNear } from '../../../text/digest.js';
import { pagesOf } from '../../batches.js';
import { type Format1, PAGE_SIZE, rewriteRows } from './rows.js';

type Format1Node = { kind: string; name: string };

/** By table, the columns beside the body that can hold a location. */
const LOCATION_COLUMNS = {
  scope: [],
  inventory: ['location'],
  observation: ['from_node', 'to_node'],
  alias: ['identity'],
  duplicate_group: [],
};

const HISTORY_ORIGINS = ['system_table', 'lineage_api', 'parsed_statement'];

/**
 * Format 1 kept statements with their literals, and credentials wherever a source had them. The
 * config is not known here, so every statement is masked. If the config wants them whole, the next
 * harvest reads them again. The masking functions are the current release's on purpose: a later
 * release may only mask more.
 */
export async function maskStoredText(db: Format1): Promise<void> {
  // Only an unfinished run has these, and it will be rolled back.
  for (const table of ['spool', 'checkpoint']) await db.deleteFrom(table).execute();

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
async function maskStatements(db: Format1): Promise<void> {
  const fromHistory = db
    .selectFrom('observation')
    .select('statement_id')
    .where('origin', 'in', HISTORY_ORIGINS)
    .union(db.selectFrom('usage').select('statement_id'));

  const history = new Set((await fromHistory.execute()).map((row) => row.statement_id));
  const newIds = new Map<unknown, string>();

  const statements = db.selectFrom('statement').selectAll().$castTo<{ id: string; body: string }>();

  for await (const { rows } of pagesOf(statements, { id: '' }, PAGE_SIZE)) {
    const replacements = rows.flatMap((row) => {
      const text = maskInSql(JSON.parse(row.body) as string);
      const body = JSON.stringify(history.has(row.id) ? maskLiterals(text) : text);
      if (body === row.body) return [];

      newIds.set(row.id, digest(body));

      return { id: digest(body), body };
    });
    if (replacements.length === 0) continue;

    await db
      .insertInto('statement')
      .values(replacements)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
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

  await sql`
    delete from statement where id in (
      select id from statement except select statement_id from observation
      except select statement_id from usage except select statement_id from edge_activity)
  `.execute(db);
}

/** A location is its node's name, and the start of that name is in the edge's key. */
async function maskEdges(db: Format1): Promise<void> {
  const newKeys = new Map<unknown, string>();

  const masked = (node: Format1Node): Format1Node =>
    node.kind === 'location' ? { ...node, name: maskCredentials(node.name) } : node;

  await rewriteRows(db, 'edge', (row) => {
    const stored = JSON.parse(row.body) as { source: Format1Node; target: Format1Node };
    const edge = { ...stored, source: masked(stored.source), target: masked(stored.target) };

    const body = JSON.stringify(edge);
    if (body === row.body) return {};

    const [from, to = ''] = [edge.source, edge.target].map(({ kind, name }) =>
      kind === 'location' ? name : name.toLowerCase(),
    );
    const key = digestNear(to, JSON.stringify([from, to]));
    newKeys.set(row.key, key);

    return { body, key, ...maskCredentials({ from_node: row.from_node, to_node: row.to_node }) };
  });

  if (newKeys.size > 0)
    await rewriteRows(db, 'edge_activity', ({ key }) => ({ key: newKeys.get(key) ?? key }));
}

async function maskMessages(db: Format1): Promise<void> {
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
