import { type DestinationStream, type Logger, pino } from 'pino';
import type { Environment } from '../config/environment.js';
import type { Secrets } from '../credentials/secrets.js';
import { LakemapError } from '../model/errors.js';

export type { Logger };

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** Writes one JSON object a line. Each line is redacted whole, whoever logged it and however. */
export function createLogger(
  destination: DestinationStream,
  secrets: Secrets,
  env: Environment,
): Logger {
  const level = env.LAKEMAP_LOG_LEVEL?.toLowerCase() || 'info';

  if (!LEVELS.includes(level)) {
    throw new LakemapError('usage', `LAKEMAP_LOG_LEVEL must be one of: ${LEVELS.join(', ')}.`);
  }

  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      hooks: { streamWrite: (line) => secrets.redact(line) },
    },
    destination,
  );
}
