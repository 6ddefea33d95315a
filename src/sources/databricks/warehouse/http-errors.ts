import type { LakemapError } from '../../../model/errors.js';
import type { ServiceNames } from '../../../network/failures.js';
import { classifyHttpStatus } from '../../../network/http-statuses.js';

export function classifyWorkspaceStatus(
  status: number,
  retryAfter: string | null,
  doing: string,
): LakemapError {
  return classifyHttpStatus(status, retryAfter, doing, 'Check workspace_url and warehouse_id.');
}

export function targetOf(origin: string): ServiceNames {
  return { name: origin, addressKey: 'workspace_url', caKey: 'ca_certificate_path' };
}
