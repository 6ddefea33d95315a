import type { GlueSettings } from '../../../config/glue-settings.js';
import { isKind } from '../../../model/errors.js';
import type { InventoryRecord, Tag } from '../../../model/inventory.js';
import type { TableName } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import { columnsOf } from '../columns.js';
import type { Mapped } from '../records.js';
import { type DatabasePlace, locationOf } from '../records.js';
import type { TableReply } from '../replies.js';
import { lakeFormationRecords, sorted } from '../tags.js';
import { type AwsDetails, parseS3 } from './aws-details.js';

/** Reads the tags of one database and of its tables. */
export class TagReader {
  readonly #details: AwsDetails;
  readonly #settings: GlueSettings;
  readonly #place: DatabasePlace;
  #databaseTags: Promise<Tag[]> | undefined;

  constructor(details: AwsDetails, settings: GlueSettings, place: DatabasePlace) {
    this.#details = details;
    this.#settings = settings;
    this.#place = place;
  }

  async ofDatabase(): Promise<InventoryRecord[]> {
    const name = { catalog: this.#place.catalog, schema: this.#place.database.name };
    const content = await this.#ownTags();

    return content.length > 0 ? [{ kind: 'schema_tags', name, content }] : [];
  }

  async ofTable(name: TableName, table: TableReply): Promise<Mapped> {
    const tagged = {
      name,
      columns: (columnsOf(table, this.#settings).columns ?? []).map((column) => column.name),
      databaseTags: await this.#ownTags(),
      reply: await this.#details.lakeFormationTags(name.catalog, name.schema, name.table),
    };

    return { items: lakeFormationRecords(tagged, this.#settings.tags), notes: [] };
  }

  /** Buckets have owners of their own, so a refusal costs only the tables in that one. */
  async ofStorage(name: TableName, table: TableReply): Promise<Mapped> {
    const { ofBuckets, ofObjects } = this.#settings.tags;

    const object = parseS3(locationOf(table));
    if (object === undefined) return { items: [], notes: [] };

    try {
      const content = sorted([
        ...(ofBuckets ? await this.#details.bucketTags(object.Bucket) : []),
        ...(ofObjects ? await this.#details.objectTags(object) : []),
      ]);

      return {
        items: content.length > 0 ? [{ kind: 'storage_tags', name, content }] : [],
        notes: [],
      };
    } catch (error) {
      if (!isKind(error, 'denied', 'missing')) throw error;

      const message = `in the bucket ${object.Bucket} kept any earlier S3 tags. ${error.message}`;

      return {
        items: [{ kind: 'storage_tags', name, content: [], isStandIn: true }],
        notes: [countedWarning('storage_tags_unread', 1, 'table', message)],
      };
    }
  }

  #ownTags(): Promise<Tag[]> {
    const { catalog, database } = this.#place;

    this.#databaseTags ??= this.#details
      .lakeFormationTags(catalog, database.name)
      .then((reply) => reply.LFTagOnDatabase);

    return this.#databaseTags;
  }
}
