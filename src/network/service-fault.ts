import { LakemapError, messageOf } from '../model/errors.js';

/** A service that answers other requests has no usable answer to this one. It costs only its scope. */
export class ServiceFault extends LakemapError {
  constructor(message: string, cause?: unknown) {
    super('missing', message, { cause });
  }
}

/**
 * A server error can be about one object or about all. If `attempt` meets one again after `control`
 * has been answered, it is a `ServiceFault`. In an outage `control` throws, and the step is retried.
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
