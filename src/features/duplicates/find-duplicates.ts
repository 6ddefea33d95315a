import { collect } from '../../model/collections.js';
import type {
  DuplicateGroup,
  DuplicateSettings,
  RedundantCopy,
  ScorerName,
} from '../../model/duplicates.js';
import type { Note } from '../../model/notes.js';
import type { Cursor, Page } from '../../model/reads.js';
import { isoTime } from '../../model/time.js';
import type { View } from '../../store/schema.js';
import { AccessReader } from '../access/access-reader.js';
import { classicScorer } from './classic/classic-scorer.js';
import { describeGroup, type GroupDraft } from './describe-group.js';
import type { GroupIds } from './group-ids.js';
import { loadTableFacts } from './load-table-facts.js';
import type { Cluster, CopyOf, ScoredLink, Scorer } from './scorer.js';
import type { LoadedTables, TableFacts } from './table-facts.js';
import { weightedScorer } from './weighted/weighted-scorer.js';
import { forEach, type YieldIfDue } from './yielding.js';

const SCORERS: Record<ScorerName, typeof weightedScorer> = {
  weighted: weightedScorer,
  classic: classicScorer,
};

/** One of `count` equal parts of the pairs that are to be scored. */
export interface Share {
  index: number;
  count: number;
}

const EVERYTHING: Share = { index: 0, count: 1 };

const TABLES_PER_PAGE = 1000;
const MOST_READERS = 20;

/**
 * Finds duplicates in two stages: `links` scores pairs of tables, and `groups` clusters them. Each
 * stage yields pages, and can resume after any of them.
 */
export class DuplicateSearch {
  readonly tables: TableFacts[];
  readonly #view: View;
  readonly #scorer: Scorer;
  readonly #yieldIfDue: YieldIfDue;

  private constructor(view: View, tables: TableFacts[], scorer: Scorer, yieldIfDue: YieldIfDue) {
    this.tables = tables;
    this.#view = view;
    this.#scorer = scorer;
    this.#yieldIfDue = yieldIfDue;
  }

  /** `preloaded` lets a benchmark time the loading and the scoring apart. */
  static async prepare(
    view: View,
    settings: DuplicateSettings,
    yieldIfDue: YieldIfDue,
    preloaded?: LoadedTables,
  ): Promise<DuplicateSearch> {
    const loaded = preloaded ?? (await loadTableFacts(view, yieldIfDue));
    const scorer = await SCORERS[settings.scorer](loaded, settings, yieldIfDue);

    return new DuplicateSearch(view, loaded.tables, scorer, yieldIfDue);
  }

  get notes(): Note[] {
    return this.#scorer.notes;
  }

  /** Yields one page for each of the scorer's batches that is in the share. */
  async *links({ index, count } = EVERYTHING, after?: Cursor): AsyncGenerator<Page<ScoredLink>> {
    for (let batch = nextAfter(after); batch < this.#scorer.batchCount; batch += 1) {
      if (batch % count === index)
        yield { items: await this.#scorer.findLinks(batch), cursor: [String(batch)] };
    }
  }

  async *groups(
    links: ScoredLink[],
    ids: GroupIds,
    after?: Cursor,
  ): AsyncGenerator<Page<DuplicateGroup>> {
    const pages = paginate(await this.#scorer.cluster(links));
    const access = await AccessReader.open(this.#view);

    const context = { knowsConsumers: this.tables.some(({ history }) => history.consumers > 0) };

    for (const [index, clusters] of pages.entries()) {
      if (index < nextAfter(after)) continue;

      const drafts: GroupDraft[] = [];

      await forEach(clusters, this.#yieldIfDue, (cluster) => {
        const id = ids.assign(cluster.members.map((member) => member.fullName));

        drafts.push(describeGroup(id, cluster, context));
      });

      yield { items: await withAccess(drafts, access), cursor: [String(index)] };
    }
  }

  /** Runs both stages without checkpoints. */
  async *run(ids: GroupIds): AsyncGenerator<DuplicateGroup[]> {
    const links = (await collect(this.links())).flatMap(({ items }) => items);

    for await (const { items } of this.groups(links, ids)) yield items;
  }
}

function nextAfter(cursor: Cursor | undefined): number {
  return cursor === undefined ? 0 : Number(cursor[0]) + 1;
}

function paginate(clusters: Cluster[]): Cluster[][] {
  const pages: Cluster[][] = [];
  let room = 0;

  for (const cluster of clusters) {
    if (room <= 0) {
      pages.push([]);
      room = TABLES_PER_PAGE;
    }

    pages.at(-1)?.push(cluster);
    room -= cluster.members.length;
  }

  return pages;
}

/** Completes each group with its `copies`. Access is read only for copies and their keepers. */
async function withAccess(drafts: GroupDraft[], reader: AccessReader): Promise<DuplicateGroup[]> {
  const tables = new Set<TableFacts>();
  for (const { copies } of drafts)
    for (const [copy, { keeper }] of copies) tables.add(copy).add(keeper);

  const access = await reader.read([...tables]);

  const toCopy = ([copy, found]: [TableFacts, CopyOf<TableFacts>]): RedundantCopy => {
    const { keeper, copiedAt, renames, evidence, holds } = found;
    const [ofCopy, ofKeeper] = [access.get(copy.key), access.get(keeper.key)];
    const isComplete = ofCopy?.is_complete && ofKeeper?.is_complete;

    return {
      table: copy.fullName,
      keeper: keeper.fullName,
      copied_at: isoTime(copiedAt),
      renames,
      evidence,
      holds,
      extra_readers: isComplete
        ? reader.extraReaders(ofCopy, ofKeeper).slice(0, MOST_READERS)
        : null,
    };
  };

  return drafts.map(({ group, copies }) =>
    Object.assign(group, { copies: [...copies].map(toCopy) }),
  );
}
