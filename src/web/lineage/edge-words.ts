import { inWords } from '../text/format.js';
import { consumerNode, hasConsumerEnd, type LineageEdge, labelOf } from './graph.js';

export const EDGE_KINDS: Record<LineageEdge['kind'], string> = {
  TRANSFORMED: 'Data flow',
  VIEW: 'View',
  COPY: 'Alias',
  LOCATION: 'Storage',
  READ: 'Read',
  FEED: 'Read to write',
  WRITE: 'Write',
};

export interface Caveat {
  word: string;
  sentence: string;
}

const POSSIBLE: Caveat = {
  word: 'Possible',
  sentence: 'Which table or columns it uses is not known for sure.',
};

const FILTER: Caveat = {
  word: 'Filter only',
  sentence: 'Its SQL uses the column, as in a filter or a join, but passes on none of its values.',
};

/** Why an edge is drawn though no values are known to flow along it. */
export function caveatOf(edge: LineageEdge): Caveat | undefined {
  if (edge.certainty === 'possible') return POSSIBLE;

  return edge.certainty === 'sure' && edge.columns.length === 0 && !hasConsumerEnd(edge)
    ? FILTER
    : undefined;
}

/** Who writes along an edge. Where nobody is named, it is only their kinds. */
export function writersOf({ consumers, jobs, entity_types }: LineageEdge): string[] {
  const named = [...consumers.map((consumer) => labelOf(consumerNode(consumer))), ...jobs];

  return named.length > 0 ? named : entity_types.map(inWords);
}
