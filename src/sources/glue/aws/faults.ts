import { isolatingFaults, ServiceFault } from '../../../network/service-fault.js';
import type { AwsClients } from './clients.js';
import { isServerError } from './errors.js';

/**
 * Throws if a reply lacks the member that was asked for. AWS sends it even when it is an empty list,
 * but the SDK accepts a reply without it, such as a proxy's empty 200.
 */
export function required<Value>(member: Value | undefined, call: string): Value {
  if (member !== undefined) return member;

  throw new ServiceFault(
    `The reply to ${call} lacks what was asked for. Check aws_endpoint_url, and any proxy in front of AWS.`,
  );
}

/** If AWS always fails on one object while it answers other calls, only that object goes unread. */
export function isolatingObjectFaults<Result>(
  aws: AwsClients,
  CatalogId: string | undefined,
  attempt: () => Promise<Result>,
): Promise<Result> {
  const control = (): Promise<unknown> =>
    aws.call('glue', { action: 'glue:GetDatabases' }, (glue, options) =>
      glue.getDatabases({ CatalogId, MaxResults: 1 }, options),
    );

  return isolatingFaults(attempt, control, isServerError);
}
