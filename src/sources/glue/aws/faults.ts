import { isolatingFaults, ServiceFault } from '../../../network/service-fault.js';
import type { AwsClients } from './clients.js';
import { isServerError } from './errors.js';

/**
 * The member of a reply that holds what was asked for. These calls send even an empty list, but the
 * SDK accepts a reply without it, such as the empty 200 of a proxy.
 */
export function required<Value>(member: Value | undefined, call: string): Value {
  if (member !== undefined) return member;

  throw new ServiceFault(
    `The reply to ${call} lacks what was asked for. Check aws_endpoint_url, and any proxy in front of AWS.`,
  );
}

/** For a call about one object, which must not fail every run if AWS always fails on it. */
export function aboutOneObject<Result>(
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
