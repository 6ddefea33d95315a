import { groupBy } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { Standing, Standings } from '../naming/standing.js';
import { type Breathe, forEach } from '../pacing.js';
import type { Profile, Profiles } from '../profile.js';
import { readColumns } from './column-meanings.js';
import { type Features, type Kind, Sorter } from './kinds.js';
import type { Lexicon, Term, Word } from './lexicon.js';
import { type Rarity, weigh } from './rarity.js';

export interface Field {
  name: string;
  term: Term;
  words: Word[];
  weight: number;
  family: string;
}

export interface Estate extends Rarity {
  /** A table that has only ingestion columns is not among them. */
  tables: Features[];
  kinds: Kind[];
  byName: ReadonlyMap<Kind['name'], Kind[]>;
  lexicon: Lexicon;
  /** Ingestion columns have none. */
  fieldsOf(columns: ColumnId[]): Field[];
}

export async function readEstate(
  profiles: Profiles,
  standings: Standings,
  synonyms: Record<string, string[]>,
  breathe: Breathe,
): Promise<Estate> {
  const read: [Profile, Standing][] = [];
  await forEach(profiles.tables, breathe, (table) => read.push([table, standings.of(table)]));

  const meanings = await readColumns(profiles.columns, standings.subjects(), synonyms, breathe);
  const { lexicon } = meanings;

  const sorter = new Sorter(meanings);
  await forEach(read, breathe, ([table, standing]) => sorter.add(table, standing));

  const { tables, kinds } = sorter;
  const byName = groupBy(kinds, ({ name }) => name);
  const rarity = await weigh(lexicon, [...byName.values()], breathe);

  await forEach(kinds, breathe, ({ shape }) => {
    shape.weight = shape.terms.reduce((total, term) => total + rarity.weightOf(term), 0);
  });

  const fieldsOf = (columns: ColumnId[]): Field[] => {
    const fields: Field[] = [];

    for (const column of columns) {
      const term = meanings.termOf(column);
      if (term === undefined) continue;

      fields.push({
        name: profiles.columns.names[column] ?? '',
        term,
        words: lexicon.wordsIn(term),
        weight: rarity.weightOf(term),
        family: meanings.families[meanings.familyOf(column)] ?? '',
      });
    }

    return fields;
  };

  return { ...rarity, tables, kinds, byName, lexicon, fieldsOf };
}
