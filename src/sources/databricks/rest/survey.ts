import { z } from 'zod';
import { getOrCreate } from '../../../model/collections.js';
import { isKind, LakemapError, recover } from '../../../model/errors.js';
import type { Feature } from '../../../model/features.js';
import type { TableName } from '../../../model/names.js';
import { DAY_MS } from '../../../model/time.js';
import {
  getColumnLineage,
  getIdentity,
  getMetastoreSummary,
  getObject,
  getTableLineage,
  listGrants,
  listHistory,
  listTables,
} from './calls.js';
import { isServerError, type RestCall, type RestClient } from './client.js';
import type { Listings, RestContext } from './listings.js';
import { tableEntry } from './replies.js';

/** `untested` means that the API answers, but there is no table to try the feature on. */
export type RouteStatus = 'works' | 'untested' | LakemapError;

interface Sample {
  table: TableName;
  column: string | undefined;
}

/** A fault may be about one catalog or table alone, so a few of each are tried. */
const CATALOGS_TRIED = 10;
const SCHEMAS_TRIED = 10;
const TABLES_TRIED = 3;

const identity = z.object({ userName: z.string() });
const metastore = z.object({ name: z.string().min(1) });

const asRefusal = recover(['denied', 'missing'], (error) => error);

/** The probe's questions over REST: who the reader is, where, and what works on a real table. */
export class RestSurvey {
  readonly #client: RestClient;
  readonly #listings: Listings;
  readonly #samples = new Map<string, Promise<Sample[]>>();

  constructor({ client, listings }: RestContext) {
    this.#client = client;
    this.#listings = listings;
  }

  /** The principal's name only makes advice more exact, so a failure is ignored. */
  async principal(): Promise<string | null> {
    const reply = await this.#client
      .get(getIdentity())
      .catch(recover(['denied', 'missing', 'transient'], () => undefined));

    return identity.safeParse(reply).data?.userName ?? null;
  }

  /** A failure is fatal, since without this name every table would be published under a wrong URN. */
  async metastoreName(): Promise<string> {
    const reply = await this.#client.get(getMetastoreSummary()).catch(asRefusal);
    const isRefused = reply instanceof LakemapError;

    const name = isRefused ? undefined : metastore.safeParse(reply).data?.name;
    if (name !== undefined) return name;

    throw new LakemapError(
      'invalid',
      `include_metastore needs the name of the workspace's metastore. ${isRefused ? reply.message : 'Its summary gives none.'} Check that the workspace has one and that the credential may call its REST API, or remove that key.`,
    );
  }

  async tryFeature(feature: Feature): Promise<RouteStatus> {
    if (feature === 'usage') return this.#history();

    const catalogs = await this.#listings.wantedCatalogs().catch(asRefusal);
    if (!Array.isArray(catalogs)) return catalogs;

    const faults: LakemapError[] = [];

    for (const { name } of catalogs.slice(0, CATALOGS_TRIED)) {
      const samples = await getOrCreate(this.#samples, name, () => this.#search(name));

      for (const sample of samples.slice(0, feature === 'catalog_grants' ? 1 : undefined)) {
        try {
          const call = callFor(feature, sample);
          if (call) await this.#client.get(call);

          return 'works';
        } catch (error) {
          if (!isOwnFault(error)) throw error;

          faults.push(error);
        }
      }
    }

    // If every fault was a server error, the service is down.
    const [first] = faults;
    if (first && faults.every(isServerError)) throw first;

    return faults.find((fault) => !isServerError(fault)) ?? 'untested';
  }

  async #history(): Promise<RouteStatus> {
    const now = Date.now();
    const page = await this.#client.page(listHistory(now - DAY_MS, now, 1)).catch(asRefusal);

    return 'entries' in page ? 'works' : page;
  }

  async #search(catalog: string): Promise<Sample[]> {
    const schemas = await this.#listings.wantedSchemas(catalog).catch(noneIfOwnFault);

    for (const schema of schemas.slice(0, SCHEMAS_TRIED)) {
      const samples = await this.#samplesIn(catalog, schema).catch(noneIfOwnFault);
      if (samples.length > 0) return samples;
    }

    return [];
  }

  async #samplesIn(catalog: string, schema: string): Promise<Sample[]> {
    for await (const { entries } of this.#client.pages(listTables({ catalog, schema }))) {
      const samples = entries
        .flatMap((each) => tableEntry.safeParse(each).data ?? [])
        .map(({ name, columns }) => ({
          table: { catalog, schema, table: name },
          column: columns?.[0]?.name,
        }));

      if (samples.length > 0) return samples.slice(0, TABLES_TRIED);
    }

    return [];
  }
}

/** The call that tests a feature. Undefined where listing the table has already tested it. */
function callFor(feature: Feature, { table, column }: Sample): RestCall | undefined {
  const calls: Partial<Record<Feature, RestCall>> = {
    keys: getObject(table),
    catalog_grants: listGrants({ catalog: table.catalog }),
    schema_grants: listGrants({ catalog: table.catalog, schema: table.schema }),
    table_grants: listGrants(table),
    table_lineage: getTableLineage(table),
    column_lineage: column === undefined ? undefined : getColumnLineage(table, column),
  };

  return calls[feature];
}

/** Whether an error can be about the object alone, and so says nothing of the others. */
function isOwnFault(error: unknown): error is LakemapError {
  return isKind(error, 'denied', 'missing') || isServerError(error);
}

function noneIfOwnFault(error: unknown): never[] {
  if (isOwnFault(error)) return [];

  throw error;
}
