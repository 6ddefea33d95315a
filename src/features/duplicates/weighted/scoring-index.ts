import { groupBy } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { Standing, Standings } from '../naming/standing.js';
import { forEach, type YieldIfDue } from '../pacing.js';
import type { TableFacts, TableFactsByKey } from '../table-facts.js';
import { readColumns } from './column-meanings.js';
import { Sorter, type TableKind, type TableSignals } from './kinds.js';
import type { Lexicon, TermId, Word } from './lexicon.js';
import { type Rarity, weigh } from './rarity.js';

export interface ColumnTerm {
  name: string;
  term: TermId;
  words: Word[];
  weight: number;
  family: string;
}

export interface ScoringIndex extends Rarity {
  /** A table that has only ingestion columns is not among them. */
  tables: TableSignals[];
  kinds: TableKind[];
  byName: ReadonlyMap<TableKind['name'], TableKind[]>;
  lexicon: Lexicon;
  /** Ingestion columns have none. */
  fieldsOf(columns: ColumnId[]): ColumnTerm[];
}

export async function readEstate(
  profiles: TableFactsByKey,
  standings: Standings,
  synonyms: Record<string, string[]>,
  yieldIfDue: YieldIfDue,
): Promise<ScoringIndex> {
  const read: [TableFacts, Standing][] = [];
  await forEach(profiles.tables, yieldIfDue, (table) => read.push([table, standings.of(table)]));

  const meanings = await readColumns(profiles.columns, standings.subjects(), synonyms, yieldIfDue);
  const { lexicon } = meanings;

  const sorter = new Sorter(meanings);
  await forEach(read, yieldIfDue, ([table, standing]) => sorter.add(table, standing));

  const { tables, kinds } = sorter;
  const byName = groupBy(kinds, ({ name }) => name);
  const rarity = await weigh(lexicon, [...byName.values()], yieldIfDue);

  await forEach(kinds, yieldIfDue, ({ shape }) => {
    shape.weight = shape.terms.reduce((total, term) => total + rarity.weightOf(term), 0);
  });

  const fieldsOf = (columns: ColumnId[]): ColumnTerm[] => {
    const fields: ColumnTerm[] = [];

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
