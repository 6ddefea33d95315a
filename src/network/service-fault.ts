import { LakemapError, messageOf } from '../model/errors.js';

/** One request keeps failing while the service answers others. Only its scope is left unread. */
export class ServiceFault extends LakemapError {
  constructor(message: string, cause?: unknown) {
    super('missing', message, { cause });
  }
}

/**
 * Tells a broken object from an outage. After a server error it sends `control`, a simple request.
 * In an outage that throws too, and the step is retried. Otherwise `attempt` is made once more,
 * and a second server error becomes a `ServiceFault`.
 */
export async function isolatingFaults<Result>(
  attempt: () => Promise<Result>,
  control: () => Promise<unknown>,
  isServerError: (error: unknown) => boolean,
): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    if (!isServerError(error)) throw error;
  }

  await control();

  return attempt().catch((error: unknown) => {
    throw isServerError(error) ? new ServiceFault(messageOf(error), error) : error;
  });
}
