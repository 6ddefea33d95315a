import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../../config/environment.js';
import { readIniSections } from '../../../config/ini-file.js';
import { LakemapError } from '../../../model/errors.js';
import { didYouMean } from '../../../text/suggest.js';

const setting = z.string().optional().catch(undefined);

const profileKeys = z.object({
  host: setting,
  token: setting,
  client_id: setting,
  client_secret: setting,
  azure_client_id: setting,
  azure_client_secret: setting,
  azure_tenant_id: setting,
  databricks_cli_path: setting,
  auth_type: setting,
  warehouse_id: setting,
  workspace_id: setting,
  account_id: setting,
  default_profile: setting,
});

export type DatabricksProfile = z.output<typeof profileKeys> & { name?: string };

export type NamedProfile = DatabricksProfile & { name: string; isDefault: boolean };

const SETTINGS_SECTION = '__settings__';

/** A profile of `~/.databrickscfg`: the named one, else the file's default, else nothing. */
export function readProfile(named: string | undefined, env: Environment): DatabricksProfile {
  const file = profileFile(env);
  const profiles = readProfiles(file);

  const name = named ?? profiles.get(SETTINGS_SECTION)?.default_profile;
  if (name === undefined) return profiles.get('DEFAULT') ?? {};

  const profile = profiles.get(name);
  if (profile) return profile;

  const hint = didYouMean(name, [...profiles.keys()]) || ' Add it there, or name another.';
  throw new LakemapError('usage', `${file} has no profile named ${name}.${hint}`);
}

/** Every profile, with the default first. */
export function listProfiles(env: Environment): NamedProfile[] {
  const profiles = readProfiles(profileFile(env));
  const defaultName = profiles.get(SETTINGS_SECTION)?.default_profile ?? 'DEFAULT';

  return [...profiles]
    .filter(([name]) => name !== SETTINGS_SECTION)
    .map(([name, profile]) => ({ ...profile, name, isDefault: name === defaultName }))
    .sort((a, b) => Number(b.isDefault) - Number(a.isDefault));
}

export function profileFile(env: Environment): string {
  return env.DATABRICKS_CONFIG_FILE || join(homedir(), '.databrickscfg');
}

function readProfiles(file: string): Map<string, DatabricksProfile> {
  return new Map(
    [...readIniSections(file)].map(([name, keys]) => [name, { ...profileKeys.parse(keys), name }]),
  );
}
