import { difference, maxBy } from 'es-toolkit/array';
import { before } from '../../../engine/runs.js';
import { listSources } from '../../../engine/source-records.js';
import type { Consumer } from '../../../model/consumers.js';
import { maskLiterals } from '../../../sql/mask.js';
import { whereIn } from '../../../store/batches.js';
import type { View } from '../../../store/schema.js';
import { putVersions } from '../../../store/versions.js';
import { contentOf } from '../../../store/visible.js';
import type { Derivation } from '../derive.js';
import { edgeKey } from './edges.js';
import { putStatements, readStatements, statementId } from './statements.js';

/** The last statement that ran along an edge. Unlike the rest of the edge's activity, it has a history. */
export interface EdgeStatement {
  source: string;
  target: string;
  /** Of its text with the literals masked, which stays the same from one night to the next. */
  statementId: string;
  writer: Consumer | null;
}

export async function putEdgeStatements(view: View, derived: Derivation[]): Promise<void> {
  // A view's text has a history of its own.
  const stated = derived.flatMap(({ edge, activity, isMasked }) =>
    activity?.statementId && edge.kind === 'TRANSFORMED'
      ? { edge, id: activity.statementId, writers: activity.writers, isMasked }
      : [],
  );

  const whole = await readStatements(
    view.db,
    stated.flatMap(({ id, isMasked }) => (isMasked ? [] : id)),
  );
  const masked = new Map([...whole].map(([id, sql]) => [id, maskLiterals(sql)]));

  await putStatements(view.db, [...masked.values()]);

  const rows = stated.map(({ edge, id, writers }) => {
    const text = masked.get(id);
    const last = maxBy(writers, ({ lastSeen }) => lastSeen);

    const content: EdgeStatement = {
      source: edge.source.name,
      target: edge.target.name,
      statementId: text === undefined ? id : statementId(text),
      writer: last ? { kind: last.kind, id: last.id, workspace: last.workspace } : null,
    };

    return { key: edgeKey(edge), content, statement_id: content.statementId };
  });

  await putVersions(view, { table: 'edge_statement' }, rows);
}

/** Erases past statements when a source stops storing SQL, or is forgotten. They do not say whose they are. */
export async function eraseForbiddenHistory(view: View): Promise<void> {
  const storing = async (run: View): Promise<string[]> =>
    (await listSources(run)).filter(({ sql }) => sql.statements !== 'none').map(({ id }) => id);

  if (difference(await storing(before(view)), await storing(view)).length > 0)
    await view.db.deleteFrom('edge_statement').where('closed_run', 'is not', null).execute();
}

/** Every version that is still kept of these edges' statements, up to a run. Oldest first. */
export async function readStatementHistory(
  { db, run }: View,
  keys: string[],
): Promise<(EdgeStatement & { key: string })[]> {
  const versions = db
    .selectFrom('edge_statement')
    .select(['key', 'body'])
    .where('opened_run', '<=', run)
    .orderBy('opened_run');

  return (await whereIn(versions, 'key', keys)).map((row) => ({
    key: row.key,
    ...contentOf<EdgeStatement>(row),
  }));
}
