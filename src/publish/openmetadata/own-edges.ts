import type { StoredEdge } from '../../features/lineage/store/edges.js';
import { groupBy } from '../../model/collections.js';
import { nodeKey } from '../../model/lineage.js';
import type { Cursor, Page } from '../../model/reads.js';
import type { SourceView } from '../source-view.js';

const TABLES_PER_PAGE = 500;

/** The edges into a source's tables, then those from its tables to anything but a mapped table. */
export async function* listOwnEdges(
  sourceView: SourceView,
  after: Cursor | undefined,
): AsyncGenerator<Page<StoredEdge>> {
  for await (const { items, cursor } of sourceView.tableNames(after, TABLES_PER_PAGE)) {
    const keys = items.map(({ key }) => key);

    const incoming = await sourceView.edgesOf(keys, 'upstream');
    const outgoing = await sourceView.edgesOf(keys, 'downstream');

    const outward = [...outgoing.values()].flat().filter(({ target }) => target.kind !== 'table');
    const byTarget = groupBy(outward, ({ target }) => nodeKey(target));

    yield { items: [...incoming.values(), ...byTarget.values()].flat(), cursor };
  }
}
