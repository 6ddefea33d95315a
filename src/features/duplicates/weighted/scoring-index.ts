import { groupBy } from '../../../model/collections.js';
import type { DuplicateSettings } from '../../../model/duplicates.js';
import type { ColumnId } from '../column-pool.js';
import { NameParser, type ParsedName } from '../naming/name-parser.js';
import type { LoadedTables, TableFacts } from '../table-facts.js';
import { forEach, repeat, type YieldIfDue } from '../yielding.js';
import { foldAliases } from './aliases.js';
import { type ColumnTerms, readColumnTerms } from './column-terms.js';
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

type Wording = Pick<DuplicateSettings, 'words' | 'synonyms'>;

export async function buildScoringIndex(
  loaded: Omit<LoadedTables, 'now'>,
  wording: Wording,
  yieldIfDue: YieldIfDue,
): Promise<ScoringIndex> {
  const { tables, classes, columnTerms } = await classify(loaded, wording, yieldIfDue);
  const { lexicon } = columnTerms;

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

/** The parser and the classifier hold large lookups, which are freed when this returns. */
async function classify(
  loaded: Omit<LoadedTables, 'now'>,
  { words, synonyms }: Wording,
  yieldIfDue: YieldIfDue,
): Promise<{ tables: IndexedTable[]; classes: TableClass[]; columnTerms: ColumnTerms }> {
  const nameParser = new NameParser(words);
  const tables = foldAliases(loaded.tables, nameParser);

  const names: ParsedName[] = [];
  await forEach(tables, yieldIfDue, (table) => names.push(nameParser.of(table)));

  const subjects = nameParser.subjects();
  const columnTerms = await readColumnTerms(loaded.columns, subjects, synonyms, yieldIfDue);
  const classifier = new TableClassifier(columnTerms);

  await repeat(tables.length, yieldIfDue, (index) =>
    classifier.add(tables[index] as TableFacts, names[index] as ParsedName),
  );

  columnTerms.lexicon.seal();

  return { tables: classifier.tables, classes: classifier.classes, columnTerms };
}
