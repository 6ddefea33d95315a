import { mapValues } from 'es-toolkit/object';
import { Precomputed } from '../../../store/precomputed.js';
import type { View } from '../../../store/schema.js';
import type { PackedGraph } from './packed-graph.js';

/** Each member of the graph is one part, with its arrays of integers in base64. */
const GRAPH = new Precomputed<[member: string, content: object]>('impact graph');

export function replaceGraph(view: View, graph: PackedGraph | undefined): Promise<void> {
  const parts = Object.entries(graph ?? {}).map(([member, content]): [string, object] => [
    member,
    member === 'lists' ? content : mapValues(content, toBase64),
  ]);

  return GRAPH.put(view, ...parts);
}

/** An estate with few edges needs none. */
export function hasGraph(view: View): Promise<boolean> {
  return GRAPH.exists(view);
}

export async function readGraph(view: View): Promise<PackedGraph> {
  const members = (await GRAPH.readParts(view)).map(([member, content]) => [
    member,
    member === 'lists' ? content : mapValues(content, fromBase64),
  ]);

  return Object.fromEntries(members);
}

function toBase64({ buffer }: Int32Array): string {
  return Buffer.from(buffer).toString('base64');
}

/** The bytes are copied, since a small Buffer shares its memory and may start at any offset. */
function fromBase64(text: string): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}
