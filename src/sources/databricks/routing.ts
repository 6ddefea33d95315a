import { type Feature, GRANT_FEATURES } from '../../model/features.js';
import { type Note, warning } from '../../model/notes.js';
import { type Access, isOverRest, type Lack, type Probe } from '../../model/probe.js';
import type { DataSource, RestKeys } from './config/rest.js';
import { hasWarehouse, type WorkspaceConfig } from './config/settings.js';
import { GRANTS_CURE } from './rest/details.js';
import type { RestSurvey, RouteStatus } from './rest/survey.js';

/**
 * What REST can replace. If one of `needs` is lost, all of `moves` go to REST together, because the
 * system tables leave a schema's grants out of its tables', and mappings belong to edges.
 */
const ROUTES: { needs: Feature[]; moves: Feature[] }[] = [
  { needs: ['tables'], moves: ['tables', 'catalogs', 'schemas', 'views'] },
  { needs: ['catalogs'], moves: ['catalogs'] },
  { needs: ['schemas'], moves: ['schemas'] },
  { needs: ['views'], moves: ['views'] },
  { needs: ['keys'], moves: ['keys'] },
  { needs: GRANT_FEATURES, moves: GRANT_FEATURES },
  { needs: ['table_lineage'], moves: ['table_lineage', 'column_lineage'] },
  { needs: ['column_lineage'], moves: ['column_lineage'] },
  { needs: ['usage'], moves: ['usage'] },
];

const NO_SQL: Lack = {
  state: 'absent',
  problem: 'The lineage API does not say which statement made an edge.',
  cure: 'Set warehouse_id, and read lineage from the system tables.',
};

const GRANT_STATEMENT = /GRANT [^;]*;/g;

export const FALLBACK = 'rest_fallback';

export interface Fallback {
  features: Feature[];
  problem: string;
  cure: string;
}

/** The features that the config always reads over REST, so their system tables are not probed. */
export function chosenForRest(keys: RestKeys): Feature[] {
  const lineage: Feature[] = ['table_lineage', 'column_lineage', 'query_history'];

  return [
    ...(keys.lineage_data_source === 'API' ? lineage : []),
    ...(keys.usage_data_source === 'API' ? (['usage'] as const) : []),
  ];
}

/** Routes to REST whatever the probe of the system tables lacks and REST can give. */
export async function withRestRoutes(
  bySql: Probe,
  source: WorkspaceConfig,
  survey: RestSurvey,
): Promise<Probe> {
  const probe = { ...bySql, access: { ...bySql.access } };
  const { access } = probe;
  const isOn = (feature: Feature): boolean => !source.reads.switchedOff.includes(feature);

  for (const { needs, moves } of ROUTES) {
    const lost = needs.find(
      (feature) => isOn(feature) && bySql.access[feature]?.state !== 'readable',
    );
    if (lost === undefined || isOverRest(probe, lost)) continue;

    const choice = choiceFor(lost, source);
    if (choice === 'SYSTEM_TABLES') continue;

    const status = await survey.tryFeature(lost);

    // REST takes a system table's place only when it has been seen to work.
    if (choice === 'AUTO' && status !== 'works') continue;

    // A feature's own lack is preferred, since its cure names the grant on its own system table.
    const lackOf = (feature: Feature): Lack | undefined =>
      choice === 'AUTO' ? [bySql.access[feature], bySql.access[lost]].find(isLack) : undefined;

    for (const feature of moves.filter(isOn)) {
      const isOwnRoute = feature === 'column_lineage' && feature !== lost && status === 'works';
      const ownStatus = isOwnRoute ? await survey.tryFeature(feature) : status;

      access[feature] = toAccess(feature, ownStatus, lackOf(feature));
    }

    if (lost === 'table_lineage' && isOn('query_history'))
      access.query_history = lackOf('query_history') ?? NO_SQL;
  }

  // Properties come with the list of tables, so they are free when that is read over REST.
  const wantsProperties = source.reads.includeProperties ?? isOverRest(probe, 'tables');

  const ifWanted = async (feature: Feature, isWanted: boolean): Promise<Access> =>
    isWanted ? toAccess(feature, await survey.tryFeature(feature)) : { state: 'off' };

  access.profiles = await ifWanted('profiles', source.reads.profiling !== undefined);
  access.table_properties = await ifWanted('table_properties', wantsProperties && isOn('tables'));

  return { ...probe, notes: [...probe.notes, ...fallbackWarnings(probe)] };
}

/** A snapshot shows what its maker could see, so REST, which shows less, never replaces it. */
function choiceFor(feature: Feature, source: WorkspaceConfig): DataSource {
  const choices: Partial<Record<Feature, DataSource>> = {
    table_lineage: source.rest.lineage_data_source,
    column_lineage: source.rest.lineage_data_source,
    usage: source.rest.usage_data_source,
  };

  if (!hasWarehouse(source) || choices[feature] === 'API') return 'API';

  return source.snapshotSchema === undefined ? (choices[feature] ?? 'AUTO') : 'SYSTEM_TABLES';
}

function toAccess(feature: Feature, status: RouteStatus, lack?: Lack): Access {
  if (typeof status === 'string') return { state: 'readable', overRest: { insteadOf: lack } };

  return {
    state: 'unreadable',
    problem: status.message,
    cure: GRANT_FEATURES.includes(feature)
      ? GRANTS_CURE
      : "Check the credential, and that it may call the workspace's REST API and has BROWSE on a catalog.",
  };
}

function isLack(access: Access | undefined): access is Lack {
  return access !== undefined && 'problem' in access;
}

/** What fell back to REST, the first reason, and all the grants that would cure it. */
export function fallbackOf({ access }: Probe): Fallback | undefined {
  const entries = Object.entries(access).flatMap(([feature, found]) =>
    found.state === 'readable' && found.overRest?.insteadOf
      ? { feature: feature as Feature, ...found.overRest.insteadOf }
      : [],
  );

  const [first] = entries;
  if (first === undefined) return undefined;

  const grants = new Set(entries.flatMap(({ cure }) => cure.match(GRANT_STATEMENT) ?? []));
  const further = [...grants].filter((grant) => !first.cure.includes(grant));

  return {
    features: entries.map(({ feature }) => feature),
    problem: first.problem,
    cure: [first.cure, ...further].join(' '),
  };
}

function fallbackWarnings(probe: Probe): Note[] {
  const fallback = fallbackOf(probe);
  if (fallback === undefined) return [];

  const { features, problem, cure } = fallback;
  const message = `Fell back to REST, which is slower and shows less, for ${features.join(', ')}. ${problem} ${cure}`;

  return [warning(FALLBACK, message)];
}
