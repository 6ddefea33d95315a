import { groupBy } from '../../../model/collections.js';
import type { ColumnId } from '../column-pool.js';
import type { NameParser, ParsedName } from '../naming/name-parser.js';
import type { LoadedTables, TableFacts } from '../table-facts.js';
import { forEach, type YieldIfDue } from '../yielding.js';
import { readColumnTerms } from './column-terms.js';
import { computeIdf, type IdfWeights } from './idf.js';
import type { Lexicon, TermId, Word } from './lexicon.js';
import { type IndexedTable, type TableClass, TableClassifier } from './table-classes.js';

export interface WeightedColumn {
  name: string;
  term: TermId;
  words: Word[];
  weight: number;
  family: string;
}

/** All the tables, with their names and columns normalised into weighted terms. */
export interface ScoringIndex extends IdfWeights {
  /** Leaves out tables that have only ingestion columns. */
  tables: IndexedTable[];
  classes: TableClass[];
  byName: ReadonlyMap<TableClass['name'], TableClass[]>;
  lexicon: Lexicon;
  /** Leaves out ingestion columns. */
  weighColumns(columns: ColumnId[]): WeightedColumn[];
}

export async function buildScoringIndex(
  loaded: Omit<LoadedTables, 'now'>,
  nameParser: NameParser,
  synonyms: Record<string, string[]>,
  yieldIfDue: YieldIfDue,
): Promise<ScoringIndex> {
  const named: [TableFacts, ParsedName][] = [];
  await forEach(loaded.tables, yieldIfDue, (table) => named.push([table, nameParser.of(table)]));

  const subjects = nameParser.subjects();
  const columnTerms = await readColumnTerms(loaded.columns, subjects, synonyms, yieldIfDue);
  const { lexicon } = columnTerms;

  const classifier = new TableClassifier(columnTerms);
  await forEach(named, yieldIfDue, ([table, parsed]) => classifier.add(table, parsed));

  const { tables, classes } = classifier;
  const byName = groupBy(classes, ({ name }) => name);
  const idf = await computeIdf(lexicon, [...byName.values()], yieldIfDue);

  await forEach(classes, yieldIfDue, ({ columnSet }) => {
    columnSet.weight = columnSet.terms.reduce((total, term) => total + idf.weightOf(term), 0);
  });

  const weighColumns = (columns: ColumnId[]): WeightedColumn[] => {
    const weighted: WeightedColumn[] = [];

    for (const column of columns) {
      const term = columnTerms.termOf(column);
      if (term === undefined) continue;

      weighted.push({
        name: loaded.columns.names[column] ?? '',
        term,
        words: lexicon.wordsIn(term),
        weight: idf.weightOf(term),
        family: columnTerms.families[columnTerms.familyOf(column)] ?? '',
      });
    }

    return weighted;
  };

  return { ...idf, tables, classes, byName, lexicon, weighColumns };
}
