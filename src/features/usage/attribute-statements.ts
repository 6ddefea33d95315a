import { chunk } from 'es-toolkit/array';
import { readSource } from '../../engine/source-records.js';
import type { SourceRunState } from '../../engine/source-run-state.js';
import { Spool } from '../../engine/spool.js';
import type { Step } from '../../engine/step.js';
import { getOrCreate } from '../../model/collections.js';
import { admitsEveryCatalog, createFilter } from '../../model/filters.js';
import type { StatementRuns, UsageSettings } from '../../model/usage.js';
import { fingerprint } from '../../sql/mask.js';
import { digest } from '../../text/digest.js';
import { tablesAmong } from '../inventory/store/records.js';
import { readTables } from '../inventory/store/tables.js';
import {
  combine,
  type Effects,
  hasLineage,
  NO_EFFECTS,
  narrowed,
  parseEffects,
  parseNamedTables,
} from './attribution.js';
import type { Attributed } from './day-tally.js';
import type { TemporaryViews } from './temporary-views.js';

export interface UsageReading extends Pick<SourceRunState, 'source' | 'probe' | 'run'> {
  step: Step;
  settings: UsageSettings;
  catalogs: string[];
}

/** The catalog that a name without one is taken to be in. The history does not record it. */
export function defaultCatalog({ source, catalogs }: UsageReading): string | undefined {
  return catalogs.length === 1 && admitsEveryCatalog(source.reads.filters)
    ? catalogs[0]
    : undefined;
}

type StatementAttribution = Omit<Attributed, 'runs'> & { laterAlterations: number };

interface ParsableStatement {
  runs: StatementRuns;
  print: string | null;
  /** Its text, after that of the temporary views that it reads. */
  script: string | null;
  /** The same for all statements that have the same effects. */
  key: string;
}

const MOST_REMEMBERED = 50_000;

/** While the parser's thread has one statement, this one looks up the tables of another. */
const STATEMENTS_AT_ONCE = 16;

/** Works out which tables each statement touched. */
export class Attributor {
  readonly #reading: UsageReading;
  /** Results by statement id. Most of a day's statements ran on the day before too. */
  readonly #remembered = new Map<string, StatementAttribution>();

  constructor(reading: UsageReading) {
    this.#reading = reading;
  }

  async attribute(page: StatementRuns[], temporary: TemporaryViews): Promise<Attributed[]> {
    if (this.#remembered.size > MOST_REMEMBERED) this.#remembered.clear();

    await this.#learn(
      page.filter((runs) => !this.#knows(runs)),
      temporary,
    );

    return page.map((runs) => ({
      runs,
      ...(this.#remembered.get(runs.id) as StatementAttribution),
    }));
  }

  /** A statement can mean something else once one of its tables has been altered. */
  #knows(runs: StatementRuns): boolean {
    const known = this.#remembered.get(runs.id);

    return known !== undefined && known.laterAlterations === alterationsAfter(runs, known.effects);
  }

  async #learn(page: StatementRuns[], temporary: TemporaryViews): Promise<void> {
    const { step, source } = this.#reading;

    const attributed = await parseOnce(this.#reading, page, temporary);

    const touched = attributed.flatMap(({ effects }) => [...effects.reads, ...effects.writes]);
    const own = await tablesAmong(step.view, source.id, touched);
    const filter = createFilter(source.reads.filters);

    for (const { runs, fingerprint, effects } of attributed) {
      this.#remembered.set(runs.id, {
        fingerprint,
        effects: narrowed(effects, own, filter),
        touched: [...effects.reads, ...effects.writes],
        laterAlterations: alterationsAfter(runs, effects),
      });
    }
  }
}

/** Parses each fingerprint once, and keeps the result for the rest of the run and any retry. */
async function parseOnce(
  reading: UsageReading,
  page: StatementRuns[],
  temporary: TemporaryViews,
): Promise<Omit<Attributed, 'touched'>[]> {
  const { step, source, settings } = reading;
  const memory = new Spool<Effects>('effects', source.id);
  const hiveCatalog = (await readSource(step.view, source.id))?.hive?.catalog;

  const statements: ParsableStatement[] = [];

  for (const runs of page) statements.push(await toParsable(runs, temporary));

  const known = await memory.read(step.view, new Set(statements.map(({ key }) => key)));
  const learned = new Map<string, Effects>();

  const parsing = new Map<string, Promise<Effects>>();

  const parse = (runs: StatementRuns, sql: string, key: string, ranAt?: number): Promise<Effects> =>
    getOrCreate(parsing, key, async () => {
      const remembered = known.get(key);
      if (remembered) return remembered;

      const needsOnlyNames = hasLineage(runs) && !settings.includeColumns;

      const effects = await (needsOnlyNames ? parseNamedTables : parseEffects)(sql, {
        catalog: defaultCatalog(reading),
        instance: source.reads.filters.instance,
        hiveCatalog,
        touched: [...runs.reads, ...runs.writes],
        skipsColumnsOfReads: !settings.includeColumns,
        ranAt,

        // A statement waits for all the others between its two parses, which must not look like a hang.
        findTables: (tables) => step.yieldIfDue().then(() => readTables(step.view, tables)),
      });

      learned.set(key, effects);

      return effects;
    });

  const effectsOf = async ({ runs, script, key }: ParsableStatement): Promise<Effects> => {
    if (script === null) return { ...NO_EFFECTS, gap: 'hidden' };
    if (settings.skipsParsing) return { ...NO_EFFECTS, gap: 'skipped' };

    const today = await parse(runs, script, key);
    const later = alterationsAfter(runs, today);
    if (later === 0) return today;

    const outdatedKey = `${key} ${later}`;
    const [stored] = (await memory.read(step.view, [outdatedKey])).values();
    const { flows } = stored ?? (await parse(runs, script, outdatedKey, lastRunOf(runs)));

    return { ...today, flows };
  };

  const attribute = async (statement: ParsableStatement): Promise<Omit<Attributed, 'touched'>> => {
    const { runs, print } = statement;
    const effects = combine(runs, await effectsOf(statement));

    await step.yieldIfDue();

    return { runs, fingerprint: print, effects };
  };

  const all: Omit<Attributed, 'touched'>[] = [];

  for (const batch of chunk(statements, STATEMENTS_AT_ONCE))
    all.push(...(await Promise.all(batch.map(attribute))));

  if (learned.size > 0) await step.writePage((transaction) => memory.put(transaction, learned));

  return all;
}

async function toParsable(
  runs: StatementRuns,
  temporary: TemporaryViews,
): Promise<ParsableStatement> {
  const { sql, reads, writes } = runs;
  const print = sql && fingerprint(sql);
  const script = sql && (await temporary.scriptOf(runs, sql));
  const meaning = script && script !== sql ? fingerprint(script) : print;

  // One text can mean other tables in another session.
  return { runs, print, script, key: digest(JSON.stringify([meaning, reads, writes])) };
}

/** How many of a statement's tables have been altered since it last ran that day. */
function alterationsAfter(runs: StatementRuns, { alterations }: Effects): number {
  return alterations.filter((time) => time > lastRunOf(runs)).length;
}

function lastRunOf({ users }: StatementRuns): number {
  return users.at(-1)?.lastRun ?? 0;
}
