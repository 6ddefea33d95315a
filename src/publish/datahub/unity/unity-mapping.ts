import { isHiveCatalog, type ObjectName, withoutInstance } from '../../../model/names.js';
import type { Source } from '../../../sources/source.js';
import type { SourceView } from '../../source-view.js';
import { type BrowsePath, domainMatcher, ownership } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { type Rules, rulesOf } from '../naming.js';
import { containerUrn } from '../urns.js';
import { loadOwners, type OwnerNamer } from './owners.js';

/** What a container's GUID is made of. With no catalog, it is the metastore's. */
export type ContainerKey = Record<string, string | undefined>;

/** What all the entities of one Unity Catalog source have in common. */
export class UnityMapping {
  readonly sourceView: SourceView;
  readonly source: Source;
  readonly rules: Rules;
  readonly #ownerUrn: OwnerNamer;
  readonly #domainsOf: (name: string) => Aspect[];

  private constructor(sourceView: SourceView, ownerUrn: OwnerNamer) {
    this.sourceView = sourceView;
    this.source = sourceView.source;
    this.rules = rulesOf(sourceView);
    this.#ownerUrn = ownerUrn;
    this.#domainsOf = domainMatcher(sourceView.source);
  }

  static async of(sourceView: SourceView): Promise<UnityMapping> {
    return new UnityMapping(sourceView, await loadOwners(sourceView.view, sourceView.source));
  }

  /** Set only where it is part of every name. */
  get metastore(): string | undefined {
    return this.rules.workspace === undefined ? undefined : this.rules.metastore;
  }

  /** The parts of a name, as the workspace itself has them. */
  partsOf({ catalog, schema, table }: ObjectName): string[] {
    const own = withoutInstance(catalog, this.rules.instance);

    return [own, schema, table].filter((part) => part !== undefined);
  }

  keyOf([catalog, schema]: string[]): ContainerKey {
    const { platform, instance } = this.rules;

    return { platform, instance, metastore: this.metastore, catalog, unity_schema: schema };
  }

  /** Where the object with these parts stands. */
  placementOf(parts: string[]): BrowsePath {
    const { platform, instance } = this.rules;
    const above = parts.map((_, depth) => parts.slice(0, depth)).slice(this.metastore ? 0 : 1);

    return { platform, instance, containers: above.map((each) => containerUrn(this.keyOf(each))) };
  }

  /** Its page in Catalog Explorer. An export does not say where that is. */
  urlOf(parts: string[]): string | undefined {
    if (this.source.origin === undefined) return undefined;

    const path = ['explore', 'data', ...parts.map(encodeURIComponent)];

    return [this.source.origin, ...path].join('/');
  }

  /** Hive objects get none, since their owner is only a name on some cluster, such as root. */
  ownershipOf({ catalog }: ObjectName, owner: string | null): Aspect | undefined {
    return owner === null || isHiveCatalog(catalog) ? undefined : ownership(this.#ownerUrn(owner));
  }

  /** The last domain that matches wins. */
  domainsOf(parts: string[]): Aspect | undefined {
    return this.#domainsOf(parts.join('.')).at(-1);
  }
}
