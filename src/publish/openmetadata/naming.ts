import type { LineageNode } from '../../model/lineage.js';
import { type ObjectName, parseGlueCatalog, parseTableName } from '../../model/names.js';
import type { SourceView } from '../source-view.js';
import type { OpenMetadataSettings } from './config.js';
import { fqnOf, quoted } from './fqn.js';

export interface Service {
  name: string;
  serviceType: string;
}

/** An entity that lineage can end at. */
export interface EntityAddress {
  type: 'table' | 'container';
  fqn: string;
}

/** A location, as a bucket and the prefix below it. */
export interface BucketPath {
  service: Service;
  bucket: { name: string; fullPath: string };
  /** Empty for the bucket itself. */
  prefix: string;
  fqn: string;
}

const UNITY = 'unity-catalog';

const STORES = new Map<string, Service>([
  ['s3', { name: 's3', serviceType: 'S3' }],
  ['gs', { name: 'gcs', serviceType: 'GCS' }],
  ['abfss', { name: 'adls', serviceType: 'ADLS' }],
  ['wasbs', { name: 'adls', serviceType: 'ADLS' }],
]);
const OTHER_STORE: Service = { name: 'storage', serviceType: 'CustomStorage' };

const LOCATION = /^(?<root>(?<scheme>[^:/]+):(?:\/\/(?<host>[^/]*))?)?\/?(?<prefix>.*)$/s;

/** Builds FQNs from the map's names alone, so every source lands a table in the same place. */
export class Naming {
  readonly #settings: OpenMetadataSettings;
  readonly #instances: string[];

  constructor(settings: OpenMetadataSettings, { sources }: Pick<SourceView, 'sources'>) {
    this.#settings = settings;
    this.#instances = [...sources.values()].flatMap(({ filters }) => filters.instance ?? []);
  }

  /** A Glue FQN has no region, and a Unity one no platform instance, so each has its own service. */
  database(catalog: string): { service: Service; name: string } {
    const glue = parseGlueCatalog(catalog);

    if (glue) {
      return {
        service: this.#renamed({ name: `glue-${glue.region}`, serviceType: 'Glue' }),
        name: this.#settings.databaseNames.get(glue.account) ?? glue.account,
      };
    }

    const instance = this.#instances.find((each) =>
      catalog.toLowerCase().startsWith(`${each.toLowerCase()}:`),
    );
    const name = instance === undefined ? UNITY : `${UNITY}-${instance}`;

    return {
      service: this.#renamed({ name, serviceType: 'UnityCatalog' }),
      name: instance === undefined ? catalog : catalog.slice(instance.length + 1),
    };
  }

  fqn({ catalog, schema, table }: ObjectName): string {
    const { service, name } = this.database(catalog);
    const below = [schema, table].filter((part) => part !== undefined);

    return `${quoted(service.name)}.${fqnOf(name, ...below)}`;
  }

  place(location: string): BucketPath {
    const { root = '/', scheme = '', host, prefix = '' } = LOCATION.exec(location)?.groups ?? {};
    const store = STORES.get(scheme);

    const service = this.#renamed(store ?? OTHER_STORE);
    const bucket = { name: store && host ? host : root, fullPath: root };
    const names = prefix === '' ? [bucket.name] : [bucket.name, prefix];

    return { service, bucket, prefix, fqn: `${quoted(service.name)}.${fqnOf(...names)}` };
  }

  /** Undefined where the config gives no way to name it. */
  address({ name, kind }: LineageNode): EntityAddress | undefined {
    if (kind === 'location') {
      return this.#settings.includes.containers
        ? { type: 'container', fqn: this.place(name).fqn }
        : undefined;
    }

    if (kind === 'external') return this.#elsewhere(name);

    // Both catalogs keep names in lower case, however a statement spells them.
    const table = parseTableName(kind === 'missing' ? name.toLowerCase() : name);

    return table && { type: 'table', fqn: this.fqn(table) };
  }

  /** `platform:[instance.]database.schema.table`, in a service that another connector fills. */
  #elsewhere(dataset: string): EntityAddress | undefined {
    const [platform = '', ...rest] = dataset.split(':');
    const parts = rest.join(':').split('.');

    const usual = [platform, ...parts.slice(0, -3)].join('-');
    const service = this.#settings.serviceNames.get(usual.toLowerCase());
    if (service === undefined || parts.length < 3) return undefined;

    return { type: 'table', fqn: `${quoted(service)}.${fqnOf(...parts.slice(-3))}` };
  }

  #renamed({ name, serviceType }: Service): Service {
    return { name: this.#settings.serviceNames.get(name.toLowerCase()) ?? name, serviceType };
  }
}
