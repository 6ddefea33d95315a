import { zip } from 'es-toolkit/array';
import pMap from 'p-map';
import { maskCredentials } from '../../credentials/mask-credentials.js';
import type { Step } from '../../engine/step.js';
import { isKind } from '../../model/errors.js';
import type { Column, Table } from '../../model/inventory.js';
import type { Link } from '../../model/links.js';
import { type Note, warning } from '../../model/notes.js';
import type { ColumnCatalog } from '../../publish/column-catalog.js';
import type { Source } from '../../sources/source.js';

/** Null if there is no DataHub, or it has no columns. `unanswered` keeps the earlier columns. */
export type CatalogAnswer = Column[] | null | 'unanswered';

interface Answers<Subject> {
  answers: Map<Subject, CatalogAnswer>;
  notes: Note[];
}

type Question = (catalog: ColumnCatalog) => Promise<Column[] | null>;

const READS_AT_ONCE = 8;

/** Asks the config's DataHub for columns. Once it is found to be down, it is not asked again. */
export class CataloguedColumns {
  readonly #step: Step;
  #catalog: Promise<ColumnCatalog> | undefined;
  #isUnreachable = false;
  #hasWarned = false;

  constructor(step: Step) {
    this.#step = step;
  }

  ask(links: Link[]): Promise<Answers<Link>> {
    return this.#askAll(links, (link) => {
      // A source that only another config names may use another DataHub, so it is not asked about.
      const source = this.#step.findSource(link.reporter);

      return source && ((catalog) => catalog.ofLinkTarget(link, source));
    });
  }

  askAboutFiles(tables: Table[], source: Source): Promise<Answers<Table>> {
    return this.#askAll(tables, (table) => (catalog) => catalog.ofFiles(table, source));
  }

  async #askAll<Subject>(
    subjects: Subject[],
    questionFor: (subject: Subject) => Question | undefined,
  ): Promise<Answers<Subject>> {
    const notes: Note[] = [];
    const answers = await pMap(subjects, (subject) => this.#askOne(questionFor(subject), notes), {
      concurrency: READS_AT_ONCE,
    });

    return { answers: new Map(zip(subjects, maskCredentials(answers))), notes };
  }

  async #askOne(question: Question | undefined, notes: Note[]): Promise<CatalogAnswer> {
    const { columnCatalog, network, secrets } = this.#step.context.config;

    if (question === undefined || this.#isUnreachable) return 'unanswered';
    if (columnCatalog === undefined) return null;

    this.#catalog ??= columnCatalog.open({ network, secrets, watcher: this.#step.watcher });

    try {
      return await question(await this.#catalog);
    } catch (error) {
      if (!isKind(error, 'busy', 'denied', 'invalid', 'missing', 'transient')) throw error;

      // A denial may be of one dataset alone.
      this.#isUnreachable ||= error.kind !== 'denied';

      if (!this.#hasWarned) notes.push(unavailable('DataHub', secrets.redact(error.message)));
      this.#hasWarned = true;

      return 'unanswered';
    }
  }
}

export function unavailable(subject: string, cause: string): Note {
  return warning(
    'backfill_unavailable',
    `Could not read columns from ${subject}, so earlier ones are kept. ${cause}`,
  );
}
