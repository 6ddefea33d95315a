import { z } from 'zod';
import { keyOf, searchable } from '../../model/names.js';
import { Choice } from '../decisions/store.js';
import { Verdict } from './plan.js';

const name = z.string().max(1000);

export const PlanFilter = z
  .object({
    owner: name,
    catalog: name,
    verdict: Verdict,
    decision: z.enum([...Choice.options, 'none']),
    q: name.describe('Part of a name.'),
  })
  .partial();

export type PlanFilter = z.infer<typeof PlanFilter>;

/** Tests whether something of this owner, about these tables, is in the part of the estate that a filter names. */
export function scopeTest({
  owner,
  catalog,
  q,
}: PlanFilter): (owner: string | null, tables: string[]) => boolean {
  const wanted = owner?.toLowerCase();
  const prefix = catalog === undefined ? '' : `${keyOf({ catalog })}.`;
  const part = searchable(q ?? '');

  const isNamed = (table: string): boolean =>
    (prefix === '' || table.toLowerCase().startsWith(prefix)) &&
    (part === '' || searchable(table).includes(part));

  return (own, tables) =>
    (wanted === undefined || own?.toLowerCase() === wanted) && tables.some(isNamed);
}
