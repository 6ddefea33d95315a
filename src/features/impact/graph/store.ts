import { mapValues } from 'es-toolkit/object';
import type { View } from '../../../store/schema.js';
import { closeUnseen, putVersions } from '../../../store/versions.js';
import { contentOf, visible } from '../../../store/visible.js';
import type { PackedGraph } from './packed-graph.js';

// Each part of the graph is one row, with its arrays of integers in base64.

const GRAPH = { table: 'impact_graph' } as const;

export async function replaceGraph(view: View, graph: PackedGraph | undefined): Promise<void> {
  for (const [key, part] of Object.entries(graph ?? {})) {
    const content = key === 'lists' ? part : mapValues(part, toBase64);

    await putVersions(view, GRAPH, [{ key, content }]);
  }

  await closeUnseen(view, GRAPH);
}

/** An estate with few edges needs none. */
export async function hasGraph(view: View): Promise<boolean> {
  return (await visible(view, GRAPH.table).select('id').limit(1).execute()).length > 0;
}

export async function readGraph(view: View): Promise<PackedGraph> {
  const rows = await visible(view, GRAPH.table).select(['key', 'body']).execute();

  const parts = rows.map((row) => [
    row.key,
    row.key === 'lists'
      ? contentOf(row)
      : mapValues(contentOf<Record<string, string>>(row), fromBase64),
  ]);

  return Object.fromEntries(parts);
}

function toBase64({ buffer }: Int32Array): string {
  return Buffer.from(buffer).toString('base64');
}

/** The bytes are copied, since a small Buffer shares its memory and may start at any offset. */
function fromBase64(text: string): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}
