import { isKind } from '../../../model/errors.js';
import type { InventoryRecord, Tag } from '../../../model/inventory.js';
import { fullName, type ObjectName, type TableName } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import type { EarlierRecords } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { columnsOf } from '../columns.js';
import type { GlueSettings } from '../config/reads.js';
import { type DatabasePlace, locationOf, type MappedRecords } from '../records.js';
import type { TableReply } from '../replies.js';
import { lakeFormationRecords, sortTags, tagRecords, tagsBelowDatabase } from '../tags.js';
import { type AwsDetails, parseS3 } from './aws-details.js';

/**
 * Reads the tags of one database and of its tables. Lake Formation leaves an empty list out, so a
 * reply with no tags removes earlier ones only if another reply confirms that they have gone.
 */
export class TagReader {
  readonly #details: AwsDetails;
  readonly #settings: GlueSettings;
  readonly #place: DatabasePlace;
  readonly #earlier: EarlierRecords | undefined;
  #databaseTags: Promise<Tag[]> | undefined;

  constructor(
    details: AwsDetails,
    settings: GlueSettings,
    place: DatabasePlace,
    earlier: EarlierRecords | undefined,
  ) {
    this.#details = details;
    this.#settings = settings;
    this.#place = place;
    this.#earlier = earlier;
  }

  async ofDatabase(): Promise<InventoryRecord[]> {
    const name = { catalog: this.#place.catalog, schema: this.#place.database.name };
    const content = await this.#tagsOfDatabase();

    if (content.length > 0) return [{ kind: 'schema_tags', name, content }];

    // Tables inherit these tags, so while their removal is in doubt the whole database is unread.
    if (await this.#earlier?.contentOf('schema_tags', name))
      throw new ServiceFault(unconfirmedRemoval(name));

    return [];
  }

  async ofTable(name: TableName, table: TableReply): Promise<MappedRecords> {
    const tagged = {
      name,
      columns: (columnsOf(table, this.#settings).columns ?? []).map((column) => column.name),
      databaseTags: await this.#tagsOfDatabase(),
      reply: await this.#details.lakeFormationTags(name.catalog, name.schema, name.table),
    };

    const kept = tagsBelowDatabase(tagged.reply).length > 0 ? [] : await this.#keptTags(name);

    return {
      items: kept.length > 0 ? kept : lakeFormationRecords(tagged, this.#settings.tags),
      notes: [],
    };
  }

  /** Each bucket has its own grants, so a refusal costs only the tables in that bucket. */
  async ofStorage(name: TableName, table: TableReply): Promise<MappedRecords> {
    const { ofBuckets, ofObjects } = this.#settings.tags;

    const object = parseS3(locationOf(table));
    if (object === undefined) return { items: [], notes: [] };

    try {
      const content = sortTags([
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

      const fault = error instanceof ServiceFault ? error.message : undefined;

      return {
        items: [{ kind: 'storage_tags', name, content: [], isStandIn: true, fault }],
        notes: [countedWarning('storage_tags_unread', 1, 'table', message)],
      };
    }
  }

  /** The stored tags of a table whose reply had none, unless a second reply confirms their removal. */
  async #keptTags(name: TableName): Promise<InventoryRecord[]> {
    const onTable = (await this.#earlier?.contentOf('table_tags', name)) ?? [];
    const onColumns = this.#settings.tags.onColumns
      ? ((await this.#earlier?.contentOf('column_tags', name)) ?? [])
      : [];

    const hadOwn = [...onTable, ...onColumns].some((tag) => tag.inherited_from === undefined);
    if (!hadOwn || (await this.#hasOnlyInherited(name))) return [];

    const fault = unconfirmedRemoval(name);

    return tagRecords(name, onTable, onColumns).map((record) => ({ ...record, fault }));
  }

  async #hasOnlyInherited({ catalog, schema, table }: TableName): Promise<boolean> {
    const reply = await this.#details.lakeFormationTags(catalog, schema, table, {
      withInherited: true,
    });
    const inherited = reply.LFTagOnDatabase;

    return (
      inherited.length > 0 &&
      tagsBelowDatabase(reply).every((tag) =>
        inherited.some(({ name, value }) => name === tag.name && value === tag.value),
      )
    );
  }

  #tagsOfDatabase(): Promise<Tag[]> {
    const { catalog, database } = this.#place;

    this.#databaseTags ??= this.#details
      .lakeFormationTags(catalog, database.name)
      .then((reply) => reply.LFTagOnDatabase);

    return this.#databaseTags;
  }
}

function unconfirmedRemoval(name: ObjectName): string {
  return `Lake Formation no longer lists the tags of ${fullName(name)}, but no other reply confirms the removal. Check any proxy in front of AWS. If it is real, run \`lakemap harvest --accept-removals\`.`;
}
