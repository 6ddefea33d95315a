import { LakemapError } from '../../model/errors.js';
import { hasCredential } from '../../sources/databricks/config/credential.js';
import { queryOfIds } from '../../sources/databricks/config/host-ids.js';
import {
  listProfiles,
  type NamedProfile,
  profileFile,
} from '../../sources/databricks/config/profile.js';
import { fromEnvironment } from '../../sources/databricks/config/workspace.js';
import type { Invocation } from '../invocation.js';
import { ask, choose } from './questions.js';

/** If neither is set, the `DATABRICKS_*` variables name the workspace. */
export interface WorkspaceChoice {
  profile?: string;
  workspaceUrl?: string;
}

/** In order of precedence: flags, environment variables, then a question or the default profile. */
export async function chooseWorkspace(
  cli: Invocation,
  flags: WorkspaceChoice,
  mayAsk: boolean,
): Promise<WorkspaceChoice> {
  const workspaceUrl = flags.workspaceUrl && (addressOf(flags.workspaceUrl) ?? flags.workspaceUrl);
  const profile = flags.profile ?? (cli.env.DATABRICKS_CONFIG_PROFILE || undefined);
  const variables = fromEnvironment(cli.env);

  if (profile !== undefined) {
    if (flags.profile === undefined) {
      cli.remark(`Using the profile ${profile}, which DATABRICKS_CONFIG_PROFILE names.`);
    }
    if (variables.host || hasCredential(variables)) {
      cli.remark(
        `Warning: DATABRICKS_HOST and credentials in the environment override the profile ${profile}. Unset them to use it as it is.`,
      );
    }

    return { profile, workspaceUrl };
  }

  const profiles = listProfiles(cli.env).filter(isOfWorkspace);

  if (workspaceUrl) return withProfileFor(workspaceUrl, cli, profiles);

  if (variables.host) {
    const others = profiles.length > 0 ? ` To use a profile (${namesOf(profiles)}), unset it.` : '';
    cli.remark(`Using the workspace that DATABRICKS_HOST names.${others}`);

    return { profile: withProfileFor(variables.host, cli, profiles).profile };
  }

  // A credential in the environment would override a profile's, and be sent to the profile's host.
  const usable = hasCredential(variables) ? [] : profiles;

  return mayAsk ? askForWorkspace(cli, usable) : obviousProfile(cli, usable);
}

async function askForWorkspace(
  cli: Invocation,
  profiles: NamedProfile[],
): Promise<WorkspaceChoice> {
  if (profiles.length > 0) {
    const profile = await choose<string | undefined>(cli, 'Which workspace?', [
      ...profiles.map(({ name, host = '' }) => ({
        label: `${name}  ${originOf(host)}`,
        value: name,
      })),
      { label: 'Another one', value: undefined },
    ]);

    if (profile !== undefined) return { profile };
  }

  const address = await ask(
    cli,
    "The workspace's address:",
    'Type an address such as https://name.cloud.databricks.com.',
    addressOf,
  );

  return withProfileFor(address, cli, profiles);
}

function obviousProfile(cli: Invocation, profiles: NamedProfile[]): WorkspaceChoice {
  const [first, ...others] = profiles;
  if (first === undefined) return {};

  if (others.length > 0 && !first.isDefault) {
    throw new LakemapError(
      'usage',
      `${profileFile(cli.env)} has several profiles and no default. Choose one with --profile: ${namesOf(profiles)}.`,
    );
  }

  const rest = others.length > 0 ? ` Others, for --profile: ${namesOf(others)}.` : '';
  cli.remark(`Using the profile ${first.name}.${rest}`);

  return { profile: first.name };
}

/** If the environment has no credential for this address, looks for a profile with the same host. */
function withProfileFor(
  address: string,
  cli: Invocation,
  profiles: NamedProfile[],
): WorkspaceChoice {
  const match = profiles.find(({ host = '' }) => originOf(host) === originOf(address));
  if (!match || hasCredential(fromEnvironment(cli.env))) return { workspaceUrl: address };

  cli.remark(`Signing in with the profile ${match.name}, which is for that workspace.`);

  return { workspaceUrl: address, profile: match.name };
}

/** A profile can also be for an account console, which has no tables. */
function isOfWorkspace({ host = '' }: NamedProfile): boolean {
  const origin = originOf(host);

  return origin !== undefined && !/\/\/accounts[.-]/.test(origin);
}

/** People paste a whole URL from the browser, but only its origin and ids belong in a config. */
function addressOf(written: string): string | undefined {
  const origin = originOf(written);

  return origin && origin + queryOfIds(written);
}

function originOf(written: string): string | undefined {
  const address = written.includes('://') ? written : `https://${written}`;

  return /^https?:[^$]*$/i.test(address) && URL.canParse(address)
    ? new URL(address).origin
    : undefined;
}

function namesOf(profiles: NamedProfile[]): string {
  return profiles.map(({ name }) => name).join(', ');
}
