import { sharedParents, type TableFacts } from '../table-facts.js';
import type { ProvenRenames } from './alignment.js';

type Renames = ReadonlyMap<string, string>;

/** The columns that one table took from the other, or that both took from a common parent. */
export function provenRenames(a: TableFacts, b: TableFacts): ProvenRenames {
  if (!a.hasLineage || !b.hasLineage) return [];

  const along = (source: string, target: TableFacts): Renames =>
    target.parents.get(source)?.renames ?? new Map();

  return [
    ...along(b.key, a),
    ...[...along(a.key, b)].map(([inB, inA]) => [inA, inB] as const),
    ...sharedParents(a, b).flatMap((parent) => throughParent(along(parent, a), along(parent, b))),
  ];
}

function throughParent(inA: Renames, inB: Renames): ProvenRenames {
  const byOrigin = (renames: Renames): Renames =>
    new Map([...renames].map(([name, origin]) => [origin, name]));

  const [namesInA, namesInB] = [byOrigin(inA), byOrigin(inB)];

  return [...new Set([...inA.values(), ...inB.values()])].map((origin) => [
    namesInA.get(origin) ?? origin,
    namesInB.get(origin) ?? origin,
  ]);
}
