import type { Neighbour, Observation, ReportedEnd } from '../../../model/lineage.js';
import { HIVE_METASTORE, isHiveCatalog, type TableName } from '../../../model/names.js';
import type { Answer } from '../../../model/reads.js';
import type { LineageApi } from '../../../model/source.js';
import type { StatementRuns } from '../../../model/usage.js';

/** Volumes are Unity Catalog's, and the same from every workspace. */
const WORKSPACE_PATH = /^dbfs:\/(?!\/|Volumes\/)/i;

/** Gives a workspace's own Hive tables and DBFS paths names that are unique across the map. */
export class WorkspacePlaces {
  readonly catalog: string;
  readonly #host: string;

  constructor(catalog: string, origin: string) {
    this.catalog = catalog;
    this.#host = new URL(origin).host;
  }

  table(name: TableName): TableName {
    return isHiveCatalog(name.catalog) ? { ...name, catalog: this.catalog } : name;
  }

  /** Two workspaces have different files at the same dbfs:/ path, so the path gets the host. */
  path(path: string): string {
    return this.catalog === HIVE_METASTORE
      ? path
      : path.replace(WORKSPACE_PATH, `dbfs://${this.#host}/`);
  }

  observation(observation: Observation): Observation {
    const target = this.#end(observation.target);

    return observation.kind === 'edge'
      ? { ...observation, source: this.#end(observation.source), target }
      : { ...observation, target };
  }

  runs(runs: StatementRuns): StatementRuns {
    return {
      ...runs,
      reads: runs.reads.map((name) => this.table(name)),
      writes: runs.writes.map((name) => this.table(name)),
    };
  }

  lineageApi(api: LineageApi): LineageApi {
    const placed = (neighbours: Neighbour[]): Neighbour[] =>
      neighbours.map((neighbour) => ({
        ...neighbour,
        end: neighbour.end && this.#end(neighbour.end),
      }));

    return {
      limits: api.limits,

      around: async (tables) =>
        mapAnswers(await api.around(tables), ({ upstreams, downstreams }) => ({
          upstreams: placed(upstreams),
          downstreams: placed(downstreams),
        })),

      behind: async (columns) =>
        mapAnswers(await api.behind(columns), (sources) =>
          sources.map(({ table, column }) => ({ table: this.table(table), column })),
        ),
    };
  }

  #end(end: ReportedEnd): ReportedEnd {
    if ('table' in end) return { ...end, table: this.table(end.table) };

    return 'path' in end ? { path: this.path(end.path) } : end;
  }
}

function mapAnswers<Item, Value>(
  answers: [Item, Answer<Value>][],
  change: (value: Value) => Value,
): [Item, Answer<Value>][] {
  return answers.map(([item, answer]) => [
    item,
    answer.state === 'given' ? { ...answer, value: change(answer.value) } : answer,
  ]);
}
