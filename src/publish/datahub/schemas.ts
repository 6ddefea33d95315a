import { uniqBy } from 'es-toolkit/array';
import { z } from 'zod';
import { LakemapError } from '../../model/errors.js';
import type { Column, Table } from '../../model/inventory.js';
import type { Link } from '../../model/links.js';
import type { Source } from '../../sources/source.js';
import type { ColumnCatalog } from '../column-catalog.js';
import type { SinkParts } from '../sink.js';
import type { DataHubServer } from './config/server.js';
import { Gms } from './delivery/gms.js';
import { urnProblem } from './delivery/urn-rules.js';
import { externalUrn, stampOfTarget, storageUrn, tableUrn } from './naming.js';

const schemaMetadata = z.object({
  fields: z.array(
    z.object({
      fieldPath: z.string(),
      nativeDataType: z.string().optional(),
      nullable: z.boolean().default(false),
    }),
  ),
});

/** The schemas that a DataHub holds, from whichever connector. */
export class DataHubSchemas implements ColumnCatalog {
  readonly #gms: Gms;
  #greeting: Promise<unknown> | undefined;

  constructor(server: DataHubServer, parts: SinkParts) {
    this.#gms = new Gms(server, parts);
  }

  ofLinkTarget(link: Link, source: Source): Promise<Column[] | null> {
    return this.#columnsAt(urnOfTarget(link, source));
  }

  async ofFiles(table: Table, source: Source): Promise<Column[] | null> {
    const urn = storageUrn(table, source.urns);

    return urn === undefined ? null : this.#columnsAt(urn);
  }

  async #columnsAt(urn: string): Promise<Column[] | null> {
    if (urnProblem(urn)) return null;

    // Any other server's 404 would pass for a dataset that DataHub lacks.
    this.#greeting ??= this.#gms.handshake();
    await this.#greeting;

    const aspect = await this.#gms.read(urn, 'schemaMetadata');
    if (aspect === undefined) return null;

    const schema = schemaMetadata.safeParse(aspect).data;
    if (schema === undefined) {
      throw new LakemapError(
        'invalid',
        `${this.#gms.name} gave no schemaMetadata with fields for ${urn}. Check any gateway in front of it.`,
      );
    }

    const columns = topLevelColumns(schema);

    return columns.length > 0 ? columns : null;
  }
}

/** A link can name a table that no source harvests only if that table is in Glue. */
function urnOfTarget(link: Link, source: Source): string {
  const { target } = link;
  const rules = source.urns;

  if ('dataset' in target) return externalUrn(target.dataset, rules);

  const { platform, env, lowerCase } = rules;

  return tableUrn(
    { name: target.table, stamp: stampOfTarget(link, source) },
    platform === 'databricks' ? { platform: 'glue', env, lowerCase } : rules,
  );
}

/** A dot in a path leads into a struct only if what is before it is a field too. */
function topLevelColumns({ fields }: z.output<typeof schemaMetadata>): Column[] {
  const columns = fields.map(({ fieldPath, nativeDataType, nullable }) => ({
    name: fieldPath.replace(/\[(version|type|key)=[^\]]*\]\./g, ''),
    type: nativeDataType || null,
    nullable,
  }));
  const names = new Set(columns.map(({ name }) => name));

  return uniqBy(columns, ({ name }) => name).filter(
    ({ name }) => ![...name.matchAll(/\./g)].some(({ index }) => names.has(name.slice(0, index))),
  );
}
