import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Secrets } from '../../../credentials/secrets.js';
import { LakemapError } from '../../../model/errors.js';
import { parseJson } from '../../../text/json.js';
import { truncate } from '../../../text/phrases.js';
import type { CliLogin } from '../config/credential.js';
import { accessToken, type IssuedToken } from './oauth-tokens.js';

export interface CliRequest {
  origin: string;
  secrets: Secrets;
  /** The token that is to be replaced. */
  previous?: string;
  timeoutMs?: number;
}

const TIMEOUT_MS = 60_000;

/** For a token with no expiry, or with one that a wrong clock puts in the past. */
const ASSUMED_LIFE_MS = 300_000;

const NETWORK_FAULT = /dial tcp|no such host|timeout|deadline exceeded|connection (refused|reset)/i;
const TOO_OLD = /no such command|unknown (command|flag)/i;

const INSTALL_CURE = 'Install a current Databricks CLI, or set DATABRICKS_CLI_PATH to one.';

const printedToken = z.object({ access_token: accessToken, expiry: z.string().catch('') });

const failure = z.object({
  code: z.union([z.string(), z.number()]).nullish(),
  killed: z.boolean().default(false),
  stderr: z.string().default(''),
});

/** Asks the Databricks CLI for a token, from the login that it has stored. */
export async function tokenFromCli(login: CliLogin, request: CliRequest): Promise<IssuedToken> {
  const token = await runCli(login, request, []);
  if (token.value !== request.previous) return token;

  // The CLI repeats a cached token until that expires. Versions before 0.296 lack this flag.
  return runCli(login, request, ['--force-refresh']).catch(() => token);
}

/** The command that a person runs to log in again. */
export function loginCommand(login: CliLogin, origin: string): string {
  const [flag, value] = selectorOf(login, origin);
  const quoted = /^[\w.:/@-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;

  return `databricks auth login ${flag} ${quoted}`;
}

function selectorOf({ profile }: CliLogin, origin: string): [string, string] {
  return profile === undefined ? ['--host', origin] : ['--profile', profile];
}

async function runCli(login: CliLogin, request: CliRequest, flags: string[]): Promise<IssuedToken> {
  const args = ['auth', 'token', ...selectorOf(login, request.origin), ...flags];
  let stdout: string;

  try {
    const running = promisify(execFile)(login.program, args, {
      env: login.env,
      timeout: request.timeoutMs ?? TIMEOUT_MS,
      killSignal: 'SIGKILL',
      windowsHide: true,
    });

    // With its input closed, the CLI fails where it would have prompted.
    running.child.stdin?.end();
    ({ stdout } = await running);
  } catch (error) {
    throw explain(failure.parse(error), login, request);
  }

  // A wrapper script may print notices around the JSON.
  const json = stdout.slice(stdout.indexOf('{'), stdout.lastIndexOf('}') + 1);
  const token = printedToken.safeParse(parseJson(json)).data;

  // The output is never quoted in the error, since it may hold a token in another format.
  if (!token) throw printedNoToken(login);

  const lifeMs = Date.parse(token.expiry) - Date.now();

  return { value: token.access_token, lifeMs: lifeMs > 0 ? lifeMs : ASSUMED_LIFE_MS };
}

function printedNoToken({ program }: CliLogin): LakemapError {
  return new LakemapError('invalid', `\`${program} auth token\` printed no token. ${INSTALL_CURE}`);
}

function explain(
  { code, killed, stderr }: z.output<typeof failure>,
  login: CliLogin,
  { origin, secrets, timeoutMs = TIMEOUT_MS }: CliRequest,
): LakemapError {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return printedNoToken(login);

  if (typeof code === 'string') {
    const problem = code === 'ENOENT' ? 'was not found' : `cannot be run (${code})`;

    return new LakemapError(
      'invalid',
      `This login needs the Databricks CLI, and ${login.program} ${problem}. ${INSTALL_CURE}`,
    );
  }

  if (killed) {
    return new LakemapError(
      'transient',
      `The Databricks CLI gave no token in ${timeoutMs / 1000} s. Check that it can reach ${origin} and is not waiting for a keyring, or run \`${loginCommand(login, origin)}\`.`,
    );
  }

  const [line] = secrets.redact(stderr).trim().split('\n');
  const said = line ? ` It said: ${truncate(line.replace(/^Error: /, ''), 300)}` : '';

  if (TOO_OLD.test(stderr)) {
    return new LakemapError(
      'invalid',
      `${login.program} is too old to give a token. ${INSTALL_CURE}`,
    );
  }
  if (NETWORK_FAULT.test(stderr)) {
    return new LakemapError(
      'transient',
      `The Databricks CLI cannot reach ${origin}. Check the network and HTTPS_PROXY.${said}`,
    );
  }

  return new LakemapError(
    'invalid',
    `The Databricks CLI has no valid login for ${origin}. Run \`${loginCommand(login, origin)}\`.${said}`,
  );
}
