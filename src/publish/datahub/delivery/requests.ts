import { groupBy } from '../../../model/collections.js';
import type { ServerRequest } from '../../sink-server.js';
import type { DataHubRestSettings } from '../config/sink.js';
import { MOST_REQUEST_BYTES, packed } from './limits.js';
import { openApiForm, type Proposal, type SystemMetadata, wireForm } from './proposals.js';

export type DeliveryRoute = Pick<DataHubRestSettings, 'api' | 'isQueued' | 'proposalsPerRequest'>;

/** The requests that carry some proposals, to be made one after another. */
export function requestsFor(
  proposals: Proposal[],
  route: DeliveryRoute,
  metadata: SystemMetadata,
): ServerRequest[] {
  // OpenAPI takes one type of entity and of change at a time, and has no form for CREATE.
  const groups = groupBy(proposals, ({ changeType, entityType }) =>
    route.api === 'RESTLI' || changeType === 'CREATE' ? '' : `${changeType} ${entityType}`,
  );

  return [...groups].flatMap(([kind, alike]) => {
    const form = kind === '' ? wireForm : openApiForm;

    const runs = packed(
      alike.map((each) => JSON.stringify(form(each, metadata))),
      { most: route.proposalsPerRequest, sizeOf: () => 1 },
      { most: MOST_REQUEST_BYTES, sizeOf: (text) => Buffer.byteLength(text) },
    );

    return runs.map((run) =>
      kind === '' ? toRestli(run, route) : toOpenApi(run, route, alike[0] as Proposal),
    );
  });
}

function toRestli(
  texts: string[],
  { isQueued, proposalsPerRequest }: DeliveryRoute,
): ServerRequest {
  const [action, content] =
    proposalsPerRequest === 1
      ? ['ingestProposal', `"proposal":${texts[0]}`]
      : ['ingestProposalBatch', `"proposals":[${texts.join(',')}]`];

  return {
    method: 'POST',
    path: `/aspects?action=${action}`,
    body: `{${content},"async":"${isQueued}"}`,
  };
}

function toOpenApi(
  texts: string[],
  { isQueued }: DeliveryRoute,
  { changeType, entityType }: Proposal,
): ServerRequest {
  return {
    method: changeType === 'PATCH' ? 'PATCH' : 'POST',
    path: `/openapi/v3/entity/${entityType}?async=${isQueued}`,
    body: `[${texts.join(',')}]`,
  };
}
