import { before } from '../../../engine/runs.js';
import { listSources, type SourceRecord } from '../../../engine/source-records.js';
import type { SourceRunState } from '../../../engine/source-run-state.js';
import type { View } from '../../../store/schema.js';

type Reaches = NonNullable<SourceRecord['reaches']>;

/** Configs that name no account can reach several under one id. This says which owns a catalog. */
export class SharedId {
  readonly #home: string;
  readonly #shownBefore: string[];
  readonly #others: Reaches;

  constructor(home: string, earlier: Reaches) {
    this.#home = home;
    this.#shownBefore = earlier.find((reach) => reach.home === home)?.catalogs ?? [];
    this.#others = earlier.filter((reach) => reach.home !== home);
  }

  /** Undefined for a source that has its id to itself. */
  static async of(view: View, { source, probe }: SourceRunState): Promise<SharedId | undefined> {
    if (!source.sharesId || probe.home === undefined) return undefined;

    const earlier = (await listSources(before(view))).find(({ id }) => id === source.id);

    return new SharedId(probe.home, earlier?.reaches ?? []);
  }

  /** Whether this run may remove from a catalog: only if no other account has listed it. */
  owns(catalog: string): boolean {
    if (catalog === this.#home) return true;

    return (
      this.#shownBefore.includes(catalog) &&
      !this.#others.some(({ catalogs }) => catalogs.includes(catalog))
    );
  }

  reachesWith(catalogs: string[]): Reaches {
    return [{ home: this.#home, catalogs }, ...this.#others];
  }
}
