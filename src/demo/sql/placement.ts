import { LakemapError } from '../../model/errors.js';
import { backtick, splitName } from '../../model/names.js';

/** A table's name in the sample, with two parts or three. */
const SAMPLE_NAME = /\b(?:school|sandbox)\.\w+\.\w+|(?<![\w.])gold\.\w+/g;

/**
 * Maps the sample's two catalogs into one catalog of the user's. Every schema gets a prefix,
 * because the user may already have one called `gold`.
 */
export class DemoPlacement {
  readonly #catalog: string;

  constructor(written: string) {
    const [catalog, ...rest] = splitName(written) ?? [written];

    if (!catalog || rest.length > 0 || /[./\s\p{Cc}]/u.test(catalog)) {
      throw new LakemapError(
        'usage',
        `"${written}" is not a catalog's name, which has no dot, slash or space. Name one catalog, such as main.`,
      );
    }

    this.#catalog = backtick(catalog);
  }

  /** The real name for one of the sample's schemas or tables. */
  nameOf(sampleName: string): string {
    const [catalog, schema, ...table] = sampleName.split('.');
    const placed = catalog === 'school' ? `lakemap_${schema}` : `lakemap_${catalog}_${schema}`;

    return [this.#catalog, placed, ...table].join('.');
  }

  inSql(text: string): string {
    return this.#rename(text, (name) => name);
  }

  /** A dollar sign is escaped, since two would end the literal that holds the YAML. */
  inYaml(text: string): string {
    return this.#rename(text, (name) => JSON.stringify(name).replaceAll('$', '\\u0024'));
  }

  #rename(text: string, quote: (name: string) => string): string {
    return text.replace(SAMPLE_NAME, (name) =>
      quote(this.nameOf(name.split('.').length === 2 ? `school.${name}` : name)),
    );
  }
}
