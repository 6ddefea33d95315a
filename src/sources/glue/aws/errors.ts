import { z } from 'zod';
import { type ErrorKind, isKind, LakemapError, messageOf } from '../../../model/errors.js';
import { ConnectionError } from '../../../network/connection-error.js';
import { classifyNetworkError } from '../../../network/failures.js';
import { truncate } from '../../../text/phrases.js';
import type { AwsAccess } from '../config/aws-access.js';

export interface AwsCall {
  /** The IAM action, such as glue:GetTables. */
  action: string;
  /** The object asked about. Omit it where the errors of many calls should merge into one warning. */
  subject?: string;
}

// Most of these arrive as HTTP 400, and some are not in the SDK's model, so they are matched by name.
const KINDS: [RegExp, ErrorKind][] = [
  [/^AccessDenied|^GlueEncryption|^FederationSourceException|^AllAccessDisabled/, 'denied'],
  [/Throttl|TooManyRequests|RequestLimitExceeded|SlowDown|ServiceUnavailable/, 'busy'],
  [
    /^EntityNotFound|^NoSuch|^InvalidInput|^Validation|^UnknownOperation|^InvalidObjectState/,
    'missing',
  ],
  [
    /^UnrecognizedClient|^InvalidClientTokenId|^InvalidAccessKeyId|^InvalidToken|Signature/,
    'invalid',
  ],
  [/^(Credentials|Token)ProviderError|^RegionDisabled|^MalformedPolicy|^PackedPolicy/, 'invalid'],
];

const awsError = z
  .object({
    name: z.string(),
    $metadata: z.object({ httpStatusCode: z.number().optional() }).optional(),
  })
  .catch({ name: 'Error' });

export function nameOfError(error: unknown): string {
  return awsError.parse(error).name;
}

export function isExpiry(error: unknown): boolean {
  return /^ExpiredToken|^TokenRefreshRequired/.test(nameOfError(error));
}

/** Whether a classified error is an HTTP error from AWS, rather than a network failure. */
export function isServerError(error: unknown): boolean {
  return (
    isKind(error, 'transient') &&
    awsError.parse(error.cause).$metadata?.httpStatusCode !== undefined
  );
}

export function classifyAwsError(
  error: unknown,
  { action, subject }: AwsCall,
  { network }: Pick<AwsAccess, 'network'>,
): LakemapError {
  if (error instanceof LakemapError) return error;

  const { name, $metadata } = awsError.parse(error);
  const status = $metadata?.httpStatusCode;

  const kind = isExpiry(error)
    ? 'invalid'
    : (KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? kindByStatus(status, action, name));
  const call = subject === undefined ? action : `${action} on ${subject}`;
  const awsMessage = truncate(messageOf(error).split('\n')[0] ?? '', 300).replace(/\.$/, '');

  const details = { cause: error };

  if (kind === 'denied') {
    const problem = `AWS denied ${call}${subject ? ` (${awsMessage})` : ''}.`;
    const cure = cureForDenial(action, name, awsMessage);

    return new ConnectionError(kind, { failure: 'permission', problem, cure }, details);
  }

  if (kind === 'invalid') {
    const problem = `AWS took no credentials for ${action} (${awsMessage}).`;
    const cure = 'Check the keys or the profile, and that they have not expired.';

    return new ConnectionError(kind, { failure: 'login', problem, cure }, details);
  }

  if (kind === 'busy') return new LakemapError(kind, `AWS is throttling ${action}.`, details);

  if (kind === 'missing') {
    return new LakemapError(
      kind,
      `${call} failed with ${name}${subject ? ` (${awsMessage})` : ''}.`,
      details,
    );
  }

  const target = { name: `AWS for ${action}`, addressKey: 'aws_region or aws_endpoint_url' };

  return status === undefined
    ? classifyNetworkError(error, target, network)
    : new LakemapError(kind, `${call} failed with HTTP ${status} (${name}).`, details);
}

function kindByStatus(status: number | undefined, action: string, name: string): ErrorKind {
  if (status === 429 || status === 503) return 'busy';

  // S3 has many names for what is wrong with one bucket, object or key, and no retry cures them.
  const isRefusal = status !== undefined && status >= 300 && status < 500 && status !== 408;

  return action.startsWith('s3:') && isRefusal && !name.startsWith('RequestTime')
    ? 'missing'
    : 'transient';
}

/** The message names no table, so that the denials of many links merge into one warning. */
export function denialOfLink({ cause }: LakemapError): string {
  const cure = nameOfError(cause).startsWith('GlueEncryption')
    ? "Ask their owner to allow kms:Decrypt on the catalog's key"
    : 'Ask their owner to allow it';

  return `AWS denied glue:GetTable. ${cure}, or harvest that account too.`;
}

function cureForDenial(action: string, name: string, awsMessage: string): string {
  if (name.startsWith('GlueEncryption')) return "Allow kms:Decrypt on the catalog's key.";
  if (name.startsWith('FederationSource')) return 'Check the connection behind that database.';
  if (awsMessage.includes('Lake Formation')) return 'Ask for DESCRIBE on it in Lake Formation.';

  return action === 'sts:AssumeRole'
    ? "Check the role's trust policy and ExternalId; `lakemap doctor` prints the policy."
    : `Allow ${action} in IAM; \`lakemap doctor\` prints the policy.`;
}
