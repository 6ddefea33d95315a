import { LakemapError } from '../../model/errors.js';
import { createSink } from '../../publish/registry.js';
import type { SinkParts } from '../../publish/sink.js';
import type { SinkConfig } from '../../publish/sink-config.js';
import { type Check, failedConnection } from './doctor-report.js';

/** Checks a sink without writing to it. */
export async function diagnoseSink(config: SinkConfig, parts: SinkParts): Promise<Check> {
  const subject = { source: config.name, check: 'sink', feature: 'publishing' };

  try {
    const message = (await (await createSink(config, parts)).check?.()) ?? null;

    return { ...subject, status: message ? 'ok' : 'untested', message, cure: null };
  } catch (error) {
    if (!(error instanceof LakemapError)) throw error;

    const { message, cure, failure } = failedConnection(error);
    const redacted = message && parts.secrets.redact(message);

    return { ...subject, status: 'failed', message: redacted, cure, failure };
  }
}
