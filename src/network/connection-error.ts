import { type ErrorKind, isKind, LakemapError } from '../model/errors.js';

/** The stage at which a connection failed. `doctor` prints these names, so they are public. */
export type ConnectionFailure =
  | 'dns'
  | 'network'
  | 'proxy_setting'
  | 'proxy_unreachable'
  | 'proxy_login'
  | 'proxy_refused'
  | 'certificate'
  | 'login'
  | 'permission';

export interface Diagnosis {
  failure: ConnectionFailure;
  problem: string;
  cure: string;
}

/** A service could not be reached, or would not let us in. */
export class ConnectionError extends LakemapError {
  readonly diagnosis: Diagnosis;

  constructor(kind: ErrorKind, diagnosis: Diagnosis, details: { cause?: unknown } = {}) {
    super(kind, `${diagnosis.problem} ${diagnosis.cure}`.trim(), details);
    this.diagnosis = diagnosis;
  }
}

/** Marks a permanent error from signing in as a login failure, unless the network caused it. */
export function asLoginFailure(error: unknown): unknown {
  if (error instanceof ConnectionError || !isKind(error, 'invalid')) return error;

  // Our messages end with their cure.
  const [, problem = error.message, cure = ''] = /^(.+\.) ([A-Z].*)$/s.exec(error.message) ?? [];

  return new ConnectionError('invalid', { failure: 'login', problem, cure });
}
