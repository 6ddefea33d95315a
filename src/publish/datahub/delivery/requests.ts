import { groupBy } from '../../../model/collections.js';
import type { ServerRequest } from '../../sink-server.js';
import type { DataHubRestSettings } from '../config/sink.js';
import { chunkWithin, MOST_REQUEST_BYTES } from './limits.js';
import { openApiForm, type Proposal, type SystemMetadata, wireForm } from './proposals.js';

export type DeliveryRoute = Pick<DataHubRestSettings, 'api' | 'isQueued' | 'proposalsPerRequest'>;

/** Packs proposals into requests, which must be sent in order. */
export function requestsFor(
  proposals: Proposal[],
  route: DeliveryRoute,
  metadata: SystemMetadata,
): ServerRequest[] {
  // An OpenAPI request has one entity type and one change type, and cannot express CREATE.
  const groups = groupBy(proposals, ({ changeType, entityType }) =>
    route.api === 'RESTLI' || changeType === 'CREATE' ? '' : `${changeType} ${entityType}`,
  );

  return [...groups].flatMap(([kind, alike]) => {
    const form = kind === '' ? wireForm : openApiForm;

    const chunks = chunkWithin(
      alike.map((each) => JSON.stringify(form(each, metadata))),
      { most: route.proposalsPerRequest, sizeOf: () => 1 },
      { most: MOST_REQUEST_BYTES, sizeOf: (text) => Buffer.byteLength(text) },
    );

    return chunks.map((chunk) =>
      kind === '' ? toRestli(chunk, route) : toOpenApi(chunk, route, alike[0] as Proposal),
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
