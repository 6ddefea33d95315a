import { sql } from 'kysely';
import { type Format1, rewriteRows } from './rows.js';

interface Format1Activity {
  kind: 'activity';
  target: unknown;
  consumers: { id: string; lastSeen: number }[];
  lastRead: number | null;
  lastWrite: number | null;
}

const DAY_MS = 86_400_000;

/**
 * Format 1 knew only the ids of a table's readers, and kept their number in a table of its own. They
 * become consumers of an unknown kind, until a harvest reads their days again.
 */
export async function nameConsumers(db: Format1): Promise<void> {
  await db.schema.dropTable('table_activity').execute();

  await rewriteRows(db, 'observation', ({ kind, body }) => {
    const stored: object = JSON.parse(body);
    const changed =
      kind === 'edge' ? { ...stored, writers: [] } : withUses(stored as Format1Activity);

    return { body: JSON.stringify(changed) };
  });

  await rewriteRows(db, 'edge_activity', ({ body }) => ({
    body: JSON.stringify({ ...JSON.parse(body), writers: [], usedColumns: null }),
  }));

  await db.schema
    .alterTable('edge')
    .addColumn('to_view', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();

  await sql`update edge set to_view = 1 where body like '%"kind":"VIEW"%'`.execute(db);
}

function withUses({ kind, target, consumers, lastRead, lastWrite }: Format1Activity): object {
  const use = (id: string, role: string, lastSeen: number | null): object[] => {
    if (lastSeen === null) return [];

    const days = `${Math.floor(lastSeen / DAY_MS)} 1`;

    return [
      { kind: 'unknown', id, workspace: null, role, days, lastSeen, user: null, columns: [] },
    ];
  };

  const uses = [
    ...use('', 'read', lastRead),
    ...use('', 'write', lastWrite),
    ...consumers.flatMap(({ id, lastSeen }) => use(id, 'read', lastSeen)),
  ];

  return { kind, target, uses };
}
