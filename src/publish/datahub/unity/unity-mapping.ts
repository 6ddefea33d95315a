import { type ObjectName, withoutInstance } from '../../../model/names.js';
import { compileAllowDeny } from '../../../model/patterns.js';
import type { Source } from '../../../sources/source.js';
import type { SourceView } from '../../source-view.js';
import { type BrowsePath, domains, ownership } from '../aspects.js';
import type { Aspect } from '../entity.js';
import { type Rules, rulesOf } from '../naming.js';
import { containerUrn } from '../urns.js';
import { loadOwners, type OwnerNamer } from './owners.js';

/** What a container's GUID is made of. With no catalog, it is the metastore's. */
export type ContainerKey = Record<string, string | undefined>;

/** What all the entities of one Unity Catalog source have in common. */
export class UnityMapping {
  readonly estate: SourceView;
  readonly source: Source;
  readonly rules: Rules;
  readonly #ownerUrn: OwnerNamer;
  readonly #domains: { domain: string; admits(name: string): boolean }[];

  private constructor(estate: SourceView, ownerUrn: OwnerNamer) {
    this.estate = estate;
    this.source = estate.source;
    this.rules = rulesOf(estate);
    this.#ownerUrn = ownerUrn;

    this.#domains = Object.entries(this.source.datahub.domain).map(([domain, pattern]) => {
      const verdictOn = compileAllowDeny(pattern);

      return { domain, admits: (name) => verdictOn(name) === 'admitted' };
    });
  }

  static async of(estate: SourceView): Promise<UnityMapping> {
    return new UnityMapping(estate, await loadOwners(estate.view, estate.source));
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

  ownershipOf(owner: string | null): Aspect | undefined {
    return ownership(owner === null ? undefined : this.#ownerUrn(owner));
  }

  /** The last domain that matches wins. */
  domainsOf(parts: string[]): Aspect | undefined {
    return domains(this.#domains.findLast(({ admits }) => admits(parts.join('.')))?.domain);
  }
}
