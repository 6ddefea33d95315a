import { consumerLabel } from '../../features/consumers/consumer-report.js';
import type { EdgeEntry } from '../../features/lineage/edge-report.js';
import type { Direction } from '../../features/lineage/store/edges.js';
import { ENDS_OF } from '../../features/lineage/walk.js';
import { groupBy } from '../../model/collections.js';
import { listedBriefly } from '../../text/phrases.js';
import { oneLine } from '../../text/printable.js';
import { paragraph } from './text-table.js';

interface Branch {
  edge: EdgeEntry;
  indent: string;
  isLast: boolean;
}

const MOST_NAMES = 3;

/** Deeper branches are not indented further, or a long chain would take quadratic space. */
const WIDEST_INDENT = 120;

/** The upstream tree is drawn upside down above the root, so that data flows down the page. */
export function lineageTree(
  root: { name: string; label: string },
  edges: EdgeEntry[],
  width = Number.POSITIVE_INFINITY,
): string {
  const above = treeLines(root.name, edges, 'upstream', width).reverse();
  const below = treeLines(root.name, edges, 'downstream', width);

  return [...above, `${oneLine(root.label)}\n`, ...below].join('');
}

function treeLines(
  root: string,
  edges: EdgeEntry[],
  direction: Direction,
  width: number,
): string[] {
  const { near, far } = ENDS_OF[direction];
  const corner = direction === 'upstream' ? '┌─ ' : '└─ ';
  const byNode = groupBy(edges, (edge) => edge[near]);

  const branchesOf = (node: string, indent: string): Branch[] =>
    (byNode.get(node) ?? [])
      .toReversed()
      .map((edge, index) => ({ edge, indent, isLast: index === 0 }));

  const lines: string[] = [];
  const opened = new Set([root]);
  const pending = branchesOf(root, '');

  for (let branch = pending.pop(); branch; branch = pending.pop()) {
    const { edge, indent, isLast } = branch;
    const isConsumer = edge[`${far}_kind`] === 'consumer';
    const isRepeat = opened.has(edge[far]) && byNode.has(edge[far]);

    const [consumer] = edge.consumers;
    const name = isConsumer && consumer ? consumerLabel(consumer) : edge[far];
    const notes = notesOn(edge, far, isRepeat);

    const start = `${indent}${isLast ? corner : '├─ '}${oneLine(name)}`;
    const whole = `${start}${notes && `  (${oneLine(notes)})`}`;

    // Notes that do not fit go below the name, and the tree's lines run on past them.
    const hasChildren = !isRepeat && !isConsumer && byNode.has(edge[far]);
    const guides =
      direction === 'upstream'
        ? `${indent}│    `
        : `${indent}${isLast ? ' ' : '│'}  ${hasChildren ? '│' : ' '} `;

    lines.push(
      notes === '' || whole.length <= width
        ? `${whole}\n`
        : `${start}\n${paragraph(`(${notes})`, 0, width - guides.length).replace(/^(?=.)/gm, guides)}`,
    );
    if (isRepeat || isConsumer) continue;

    opened.add(edge[far]);

    const deeper = indent.length > WIDEST_INDENT ? indent : indent + (isLast ? '   ' : '│  ');

    for (const each of branchesOf(edge[far], deeper)) pending.push(each);
  }

  return lines;
}

function notesOn(edge: EdgeEntry, far: 'source' | 'target', isRepeat: boolean): string {
  const { kind, certainty, columns, consumers, jobs, cadence } = edge;
  const isData = kind === 'TRANSFORMED' || kind === 'VIEW';
  const writers = [...consumers.map(consumerLabel), ...jobs.map((job) => `Glue job ${job}`)];

  return [
    edge[`${far}_kind`] === 'missing' && 'not in inventory',
    certainty && listedBriefly([...new Set(columns.map((pair) => pair[far]))], MOST_NAMES),
    certainty === 'sure' && isData && columns.length === 0 && 'in a filter or a join',
    { VIEW: 'view', COPY: 'alias', LOCATION: 'its files', TRANSFORMED: '', READ: '', WRITE: '' }[
      kind
    ],
    kind === 'TRANSFORMED' && writers.length > 0 && `by ${listedBriefly(writers, MOST_NAMES)}`,
    kind === 'TRANSFORMED' && cadence === 'once' && `once, on ${edge.last_seen?.slice(0, 10)}`,
    certainty === 'possible' && 'possible',
    isRepeat && 'shown already',
  ]
    .filter(Boolean)
    .join('; ');
}
