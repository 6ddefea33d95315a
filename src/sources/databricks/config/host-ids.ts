import type { DatabricksProfile } from './profile.js';

/** A unified host serves many workspaces and accounts, and must be told which are meant. */
export interface HostIds {
  workspaceId?: string | undefined;
  accountId?: string | undefined;
}

/** Ids are sent in headers and paths. The Databricks CLI writes `none` for no workspace. */
const ID = /^(?!none$)[\w-]+$/;
const NUMBER = /^\d+$/;

/** An earlier layer overrides a later one, and a layer's own keys override its addresses. */
export function hostIdsOf(layers: DatabricksProfile[]): HostIds {
  const given = layers.flatMap(({ workspace_id, account_id, host = '', warehouse_id = '' }) => [
    { workspaceId: matching(ID, workspace_id), accountId: matching(ID, account_id) },
    idsInAddress(host),
    idsInAddress(warehouse_id),
  ]);

  return {
    workspaceId: given.find(({ workspaceId }) => workspaceId)?.workspaceId,
    accountId: given.find(({ accountId }) => accountId)?.accountId,
  };
}

/** The scheme is HTTPS unless the address gives one. Undefined if it is no address. */
export function originOf(host: string): string | undefined {
  const address = host.includes('://') ? host : `https://${host}`;

  return URL.canParse(address) ? new URL(address).origin : undefined;
}

/** The part of a pasted address that must be kept beside its origin. It can be empty. */
export function queryOfIds(address: string): string {
  const { workspaceId, accountId } = idsInAddress(address);
  const pairs = [workspaceId && `w=${workspaceId}`, accountId && `a=${accountId}`].filter(Boolean);

  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

function idsInAddress(address: string): HostIds {
  const query = new URLSearchParams(/\?([^#\s]*)/.exec(address)?.[1]);

  return {
    workspaceId:
      matching(ID, query.get('w')) ??
      matching(NUMBER, query.get('o')) ??
      matching(NUMBER, query.get('workspace_id')),
    accountId: matching(ID, query.get('a')) ?? matching(ID, query.get('account_id')),
  };
}

function matching(pattern: RegExp, written: string | null | undefined): string | undefined {
  return pattern.exec(written?.trim() ?? '')?.[0];
}
