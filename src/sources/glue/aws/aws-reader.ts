import type { InventoryRecord, TableContent } from '../../../model/inventory.js';
import type { TableName } from '../../../model/names.js';
import type {
  AccessPolicy,
  Cursor,
  Finding,
  InventoryRequest,
  Page,
  Probe,
  SourceReader,
} from '../../../model/source.js';
import type { GlueConfig } from '../../source-config.js';
import { catalogNear } from '../catalog-names.js';
import { columnsOf } from '../columns.js';
import { GlueReader } from '../reader.js';
import { storagePathOf } from '../records.js';
import { AwsDetails } from './aws-details.js';
import { AwsListings, accountOf } from './aws-listings.js';
import { checkActions } from './checks.js';
import type { AwsClients } from './clients.js';
import { policiesFor } from './policies.js';
import { TagReader } from './tag-reader.js';

/** Glue as AWS serves it: the lists that an export has too, and all that takes further calls. */
export class AwsReader implements SourceReader {
  readonly #source: GlueConfig;
  readonly #aws: AwsClients;
  readonly #listings: AwsListings;
  readonly #details: AwsDetails;
  readonly #lists: GlueReader;

  constructor(source: GlueConfig, aws: AwsClients) {
    this.#source = source;
    this.#aws = aws;
    this.#listings = new AwsListings(aws, source.reads);
    this.#details = new AwsDetails(aws, source.reads);

    this.#lists = new GlueReader(source, this.#listings, {
      jobLookups: this.#details,
      partitions: (table, token) => this.#details.partitions(table, token),
      jobsRunIn: (catalog) => this.#callersCatalog(catalog),
    });
  }

  probe(): Promise<Probe> {
    return this.#lists.probe();
  }

  async *readInventory(
    request: InventoryRequest,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const { kind } = request;
    if (kind !== 'table_tags' && kind !== 'storage_tags')
      return yield* this.#lists.readInventory(request, after);

    const tags = new TagReader(
      this.#details,
      this.#source.reads,
      this.#lists.placeOf(request),
      request.earlier,
    );

    if (kind === 'table_tags' && after === undefined)
      yield { items: await tags.ofDatabase(), cursor: [''] };

    yield* this.#lists.perWantedTable(request, after, async function* (name, table) {
      yield await (kind === 'table_tags' ? tags.ofTable(name, table) : tags.ofStorage(name, table));
    });
  }

  async readTarget(name: TableName): Promise<Pick<TableContent, 'columns' | 'storagePath'> | null> {
    const table = await this.#details.table(name);
    if (table === undefined) return null;

    return {
      columns: columnsOf(table, this.#source.reads).columns,
      storagePath: storagePathOf(table),
    };
  }

  examine(probe: Probe): Promise<Finding[]> {
    return checkActions({
      probe,
      settings: this.#source.reads,
      listings: this.#listings,
      details: this.#details,
    });
  }

  policies(probe: Probe | undefined): AccessPolicy[] {
    return policiesFor(this.#source.reads, this.#aws.session.access, accountOf(probe?.home ?? ''));
  }

  close(): Promise<void> {
    return this.#aws.close();
  }

  /** GetJobs takes no CatalogId: it lists the caller's jobs, whichever catalog is being read. */
  async #callersCatalog(asked: string): Promise<string> {
    if (this.#source.reads.catalogId === undefined) return asked;

    return catalogNear(asked, { CatalogId: await this.#listings.callerAccount() });
  }
}
