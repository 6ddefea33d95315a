import { getOrCreate, interning } from '../../../model/collections.js';
import type { ExtraWords } from '../../../model/duplicates.js';
import type { TableFacts } from '../table-facts.js';
import { type ParsedSchemaName, parseSchemaName } from './schema-name.js';
import { type ParsedTableName, splitTableName } from './table-name.js';
import { type Vocabulary, vocabularyWith } from './vocabulary.js';

/** A table's parsed name, with that of its catalog and schema. */
export interface ParsedName extends ParsedTableName {
  schema: ParsedSchemaName;
}

/** Parses names, with a cache, since many tables share a name or a schema. */
export class NameParser {
  readonly #vocabulary: Vocabulary;
  readonly #names = new Map<string, ParsedTableName>();
  readonly #schemas = new Map<string, Map<string, ParsedSchemaName>>();
  readonly #intern = interning();

  constructor(words: ExtraWords) {
    this.#vocabulary = vocabularyWith(words);
  }

  of({ name }: Pick<TableFacts, 'name'>): ParsedName {
    const vocabulary = this.#vocabulary;

    const inCatalog = getOrCreate(this.#schemas, name.catalog, () => new Map());
    const schema = getOrCreate(inCatalog, name.schema, () => parseSchemaName(name, vocabulary));

    const { subject, serial, marks } = getOrCreate(this.#names, name.table, (text) => {
      const split = splitTableName(text, vocabulary);

      return { ...split, subject: split.subject.map(this.#intern) };
    });

    return { subject, serial, marks, schema };
  }

  /** The subject words of every table and schema parsed so far. */
  *subjects(): Generator<string[]> {
    for (const { subject } of this.#names.values()) yield subject;

    for (const inCatalog of this.#schemas.values()) {
      for (const { subject } of inCatalog.values()) yield subject;
    }
  }
}
