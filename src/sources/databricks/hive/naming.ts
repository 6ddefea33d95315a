import { HIVE_METASTORE, withInstance } from '../../../model/names.js';
import type { Probe } from '../../../model/probe.js';
import type { StoredSource } from '../../source.js';
import type { WorkspaceConfig } from '../config/settings.js';

// Every workspace has a hive_metastore of its own. The first to be read keeps that name, and any
// other is named after its host. The store remembers which is which, so that a name never moves.

interface Claim {
  id: string;
  host: string;
  /** Tells apart the workspaces of a unified host. Only the config knows it. */
  workspaceId: string | undefined;
  instance: string | undefined;
  catalog: string;
}

/** Depends only on the config and the last committed run, so sources can be probed in any order. */
export function withHiveNamed(
  probe: Probe,
  source: WorkspaceConfig,
  workspaces: WorkspaceConfig[],
  stored: StoredSource[],
): Probe {
  if (probe.hive === undefined) return probe;

  const workspaceIds = new Map(workspaces.map(({ id, workspace }) => [id, workspace.workspaceId]));

  const claims = stored.flatMap(({ id, filters, hive }): Claim[] =>
    hive?.isRead
      ? [{ ...hive, id, workspaceId: workspaceIds.get(id), instance: filters.instance }]
      : [],
  );

  for (const other of workspaces) {
    if (other.hive !== 'off') claims.push(claimOf(other, claims));
  }

  return { ...probe, hive: { ...probe.hive, catalog: claimOf(source, claims).catalog } };
}

function claimOf({ id, workspace, reads, hive }: WorkspaceConfig, claims: Claim[]): Claim {
  const { host } = new URL(workspace.origin);
  const { workspaceId } = workspace;
  const { instance } = reads.filters;

  const isSameWorkspace = (claim: Claim): boolean =>
    claim.host === host &&
    (!workspaceId || !claim.workspaceId || claim.workspaceId === workspaceId);
  const own = claims.filter((claim) => claim.id === id || isSameWorkspace(claim));

  // A source that leaves Hive to another still names its tables, in views and lineage.
  const known =
    own.find((claim) => claim.instance === instance) ?? (hive === 'off' ? own[0] : undefined);

  const isFree = (name: string): boolean =>
    !claims.some(({ catalog }) => catalog.toLowerCase() === name.toLowerCase());
  const nameWith = (label?: string): string =>
    withInstance(withInstance(HIVE_METASTORE, label), instance);

  const catalog =
    known?.catalog ??
    [nameWith(), nameWith(/^[a-z][\w-]*/.exec(host)?.[0])].find(isFree) ??
    nameWith([host, workspaceId].filter(Boolean).join('-').replace(/\W+/g, '-'));

  return { id, host, workspaceId, instance, catalog };
}
