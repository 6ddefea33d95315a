import { isKind } from '../../../model/errors.js';
import type { InventoryRecord, Tag } from '../../../model/inventory.js';
import { fullName, type ObjectName, type TableName } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import type { EarlierRecords } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { columnsOf } from '../columns.js';
import type { GlueSettings } from '../config/reads.js';
import type { Mapped } from '../records.js';
import { type DatabasePlace, locationOf } from '../records.js';
import type { TableReply } from '../replies.js';
import { lakeFormationRecords, sorted, tagsBelowDatabase } from '../tags.js';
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
    const content = await this.#ownTags();

    if (content.length > 0) return [{ kind: 'schema_tags', name, content }];

    // The tables inherit these tags, so theirs cannot be read either.
    if (await this.#earlier?.contentOf('schema_tags', name))
      throw new ServiceFault(unconfirmed(name));

    return [];
  }

  async ofTable(name: TableName, table: TableReply): Promise<Mapped> {
    const tagged = {
      name,
      columns: (columnsOf(table, this.#settings).columns ?? []).map((column) => column.name),
      databaseTags: await this.#ownTags(),
      reply: await this.#details.lakeFormationTags(name.catalog, name.schema, name.table),
    };

    const kept = tagsBelowDatabase(tagged.reply).length > 0 ? [] : await this.#keptTags(name);

    return {
      items: kept.length > 0 ? kept : lakeFormationRecords(tagged, this.#settings.tags),
      notes: [],
    };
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

      const fault = error instanceof ServiceFault ? error.message : undefined;

      return {
        items: [{ kind: 'storage_tags', name, content: [], isStandIn: true, fault }],
        notes: [countedWarning('storage_tags_unread', 1, 'table', message)],
      };
    }
  }

  /** For a table that came with no tags: its earlier ones, unless they are shown to have gone. */
  async #keptTags(name: TableName): Promise<InventoryRecord[]> {
    const onTable = (await this.#earlier?.contentOf('table_tags', name)) ?? [];
    const onColumns = this.#settings.tags.onColumns
      ? ((await this.#earlier?.contentOf('column_tags', name)) ?? [])
      : [];

    const hadOwn = [...onTable, ...onColumns].some((tag) => tag.inherited_from === undefined);
    if (!hadOwn || (await this.#hasOnlyInherited(name))) return [];

    const fault = unconfirmed(name);
    const records: InventoryRecord<'table_tags' | 'column_tags'>[] = [
      { kind: 'table_tags', name, content: onTable, fault },
      { kind: 'column_tags', name, content: onColumns, fault },
    ];

    return records.filter(({ content }) => content.length > 0);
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

  #ownTags(): Promise<Tag[]> {
    const { catalog, database } = this.#place;

    this.#databaseTags ??= this.#details
      .lakeFormationTags(catalog, database.name)
      .then((reply) => reply.LFTagOnDatabase);

    return this.#databaseTags;
  }
}

function unconfirmed(name: ObjectName): string {
  return `Lake Formation no longer lists the tags of ${fullName(name)}, but no other reply confirms the removal. Check any proxy in front of AWS. If it is real, run \`lakemap harvest --accept-removals\`.`;
}
