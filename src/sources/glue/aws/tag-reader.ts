import { once } from 'es-toolkit/function';
import { isKind } from '../../../model/errors.js';
import type { InventoryRecord } from '../../../model/inventory.js';
import { fullName, type ObjectName, type TableName } from '../../../model/names.js';
import { countedWarning } from '../../../model/notes.js';
import type { EarlierRecords } from '../../../model/reads.js';
import { ServiceFault } from '../../../network/service-fault.js';
import { columnsOf } from '../columns.js';
import type { GlueSettings } from '../config/reads.js';
import type { TableReader } from '../per-table.js';
import { type DatabasePlace, locationOf } from '../records.js';
import { lakeFormationRecords, sortTags, tagRecords, tagsBelowDatabase } from '../tags.js';
import { type AwsDetails, parseS3 } from './aws-details.js';

/**
 * Reads the tags of one database and of its tables. Lake Formation leaves an empty list out, so a
 * reply with no tags removes earlier ones only if another reply confirms that they have gone.
 */
export function lakeFormationReader(
  details: AwsDetails,
  settings: GlueSettings,
  { catalog, database }: DatabasePlace,
  earlier: EarlierRecords | undefined,
): { ofDatabase(): Promise<InventoryRecord[]>; ofTable: TableReader } {
  const databaseName = { catalog, schema: database.name };
  const databaseReply = once(() => details.lakeFormationTags(databaseName));

  /** The stored tags of a table whose reply had none, unless a second reply confirms their removal. */
  async function keptTags(name: TableName): Promise<InventoryRecord[]> {
    const onTable = (await earlier?.contentOf('table_tags', name)) ?? [];
    const onColumns = settings.tags.onColumns
      ? ((await earlier?.contentOf('column_tags', name)) ?? [])
      : [];

    const hadOwn = [...onTable, ...onColumns].some((tag) => tag.inherited_from === undefined);
    if (!hadOwn || (await hasOnlyInherited(details, name))) return [];

    const fault = unconfirmedRemoval(name);

    return tagRecords(name, onTable, onColumns).map((record) => ({ ...record, fault }));
  }

  return {
    async ofDatabase() {
      const content = (await databaseReply()).LFTagOnDatabase;
      if (content.length > 0) return [{ kind: 'schema_tags', name: databaseName, content }];

      // Tables inherit these tags, so while their removal is in doubt the whole database is unread.
      if (await earlier?.contentOf('schema_tags', databaseName))
        throw new ServiceFault(unconfirmedRemoval(databaseName));

      return [];
    },

    async *ofTable(name, table) {
      const tagged = {
        name,
        columns: (columnsOf(table, settings).columns ?? []).map((column) => column.name),
        databaseTags: (await databaseReply()).LFTagOnDatabase,
        reply: await details.lakeFormationTags(name),
      };

      const kept = tagsBelowDatabase(tagged.reply).length > 0 ? [] : await keptTags(name);

      yield { items: kept.length > 0 ? kept : lakeFormationRecords(tagged, settings.tags) };
    },
  };
}

/** Each bucket has its own grants, so a refusal costs only the tables in that bucket. */
export function storageTagReader(details: AwsDetails, wanted: GlueSettings['tags']): TableReader {
  return async function* (name, table) {
    const object = parseS3(locationOf(table));
    if (object === undefined) return yield { items: [] };

    try {
      const content = sortTags([
        ...(wanted.ofBuckets ? await details.bucketTags(object.Bucket) : []),
        ...(wanted.ofObjects ? await details.objectTags(object) : []),
      ]);

      yield { items: content.length > 0 ? [{ kind: 'storage_tags', name, content }] : [] };
    } catch (error) {
      if (!isKind(error, 'denied', 'missing')) throw error;

      const message = `in the bucket ${object.Bucket} kept any earlier S3 tags. ${error.message}`;
      const fault = error instanceof ServiceFault ? error.message : undefined;

      yield {
        items: [{ kind: 'storage_tags', name, content: [], isIncomplete: true, fault }],
        notes: [countedWarning('storage_tags_unread', 1, 'table', message)],
      };
    }
  };
}

async function hasOnlyInherited(details: AwsDetails, name: TableName): Promise<boolean> {
  const reply = await details.lakeFormationTags(name, { withInherited: true });
  const inherited = reply.LFTagOnDatabase;

  return (
    inherited.length > 0 &&
    tagsBelowDatabase(reply).every((tag) =>
      inherited.some(({ name, value }) => name === tag.name && value === tag.value),
    )
  );
}

function unconfirmedRemoval(name: ObjectName): string {
  return `Lake Formation no longer lists the tags of ${fullName(name)}, but no other reply confirms the removal. Check any proxy in front of AWS. If it is real, run \`lakemap harvest --accept-removals\`.`;
}
