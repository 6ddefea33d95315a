import type { Feature } from '../model/features.js';
import { type Access, isDetail, type Lack, type Probe } from '../model/probe.js';
import type { Scope } from '../model/run.js';
import type { Source } from '../sources/source.js';
import type { View } from '../store/schema.js';
import { readProbe } from './probes.js';
import { before, getRun, type Run } from './runs.js';
import { closeScopes, keyOfScope, listScopes, putScopes, type ScopeOutcome } from './scopes.js';

/** What a run knows of one source: what its probe found, and how the last run went. */
export class SourceRunState {
  readonly source: Source;
  readonly probe: Probe;
  readonly run: Run;
  readonly earlierScopes: Scope[];
  readonly #scopes: Map<string, Scope>;
  readonly #withMissedSchemas: Set<string | null>;

  constructor(source: Source, probe: Probe, run: Run, earlierScopes: Scope[]) {
    this.source = source;
    this.probe = probe;
    this.run = run;
    this.earlierScopes = earlierScopes;
    this.#scopes = new Map(earlierScopes.map((scope) => [keyOfScope(scope), scope]));
    this.#withMissedSchemas = new Set(
      earlierScopes.filter(({ schema }) => schema !== undefined).map(({ catalog }) => catalog),
    );
  }

  /** Undefined if the probe failed. With `catalog`, loads only that catalog's earlier scopes. */
  static async load(
    view: View,
    source: Source,
    catalog?: string,
  ): Promise<SourceRunState | undefined> {
    const pinned = await readProbe(view, source.id);
    if (pinned === undefined || 'problem' in pinned) return undefined;

    return new SourceRunState(
      source,
      pinned.probe,
      await getRun(view),
      await listScopes(before(view), source.id, catalog === undefined ? undefined : { catalog }),
    );
  }

  /** What the probe means for a feature across the whole source. */
  outcomeOf(feature: Feature): ScopeOutcome {
    const access = this.probe.access[feature];
    const { lastGoodRead = null, hasOptionalPart } = this.earlier(null, feature) ?? {};
    const scope = { catalog: null, feature, hasOptionalPart };

    if (access?.state === 'readable') return this.outcomeOfReadable(feature, access.optionalPart);
    if (access === undefined || access.state === 'off')
      return { ...scope, state: 'off', reason: null };

    const reason = `${access.problem} ${access.cure}`;

    if (access.state === 'unreadable') {
      return { ...scope, state: isDetail(feature, this.probe) ? 'degraded' : 'unread', reason };
    }

    return lastGoodRead === null || this.run.plan.acceptRemovals
      ? { catalog: null, feature, state: 'absent', reason }
      : { ...scope, state: 'unread', reason: describeLoss(access) };
  }

  /** A missing optional part leaves a feature unread only if the last good read had that part. */
  outcomeOfReadable(feature: Feature, part: Access | undefined): ScopeOutcome {
    const read = { catalog: null, feature, state: 'read', reason: null } as const;

    if (part === undefined || part.state === 'off') return read;
    if (part.state === 'readable') return { ...read, hasOptionalPart: true };

    return this.earlier(null, feature)?.hasOptionalPart && !this.run.plan.acceptRemovals
      ? { ...read, state: 'unread', reason: describeLoss(part), hasOptionalPart: true }
      : read;
  }

  /** Whether this run is to read a scope. After a partial run, `--resume` wants only what was missed. */
  wants(catalog: string | null, feature: Feature): boolean {
    if (!this.run.plan.onlyMissed) return true;

    // A Unity catalog is read as a whole, so one missed schema has all of it read again.
    if (catalog !== null && !this.readsByDatabase(catalog) && this.#withMissedSchemas.has(catalog))
      return true;

    const isMissed = (scope: Scope | undefined): boolean =>
      scope === undefined || scope.state !== this.#stateWhenWhole(scope);

    return [null, catalog].some((place) =>
      (['tables', feature] as const).some((each) => isMissed(this.earlier(place, each))),
    );
  }

  /** Stores how the reads of some of the source's scopes went. */
  record(view: View, outcomes: ScopeOutcome[]): Promise<void> {
    return putScopes(view, this.source.id, outcomes, this.run.startedAt);
  }

  /** Closes those of the earlier scopes that no longer exist. */
  closeScopes(view: View, isGone: (scope: Scope) => boolean): Promise<void> {
    return closeScopes(view, this.source.id, this.earlierScopes.filter(isGone));
  }

  isHive(catalog: string): boolean {
    return catalog === this.probe.hive?.catalog;
  }

  /** Whether each of a catalog's schemas is read, and can be refused, on its own. */
  readsByDatabase(catalog: string): boolean {
    return this.source.readsByDatabase || this.isHive(catalog);
  }

  /** A database has a scope of its own only if an earlier run missed it. */
  wantsDatabase(catalog: string, schema: string, feature: Feature): boolean {
    return (
      this.wants(catalog, feature) ||
      (['tables', feature] as const).some((each) => this.earlier(catalog, each, schema))
    );
  }

  earlier(catalog: string | null, feature: Feature, schema?: string): Scope | undefined {
    return this.#scopes.get(keyOfScope({ catalog, schema, feature }));
  }

  /**
   * The state that means that nothing was missed. For a feature that is still absent, it is absent.
   */
  #stateWhenWhole({ catalog, feature }: Scope): Scope['state'] {
    const { state = 'off' } = this.probe.access[feature] ?? {};

    return catalog === null && (state === 'absent' || state === 'off') ? state : 'read';
  }
}

function describeLoss({ problem, cure }: Lack): string {
  return `${problem} An earlier run had it. ${cure} If it is gone for good, run \`lakemap harvest --accept-removals\`.`;
}
