import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { LakemapError } from '../model/errors.js';
import { didYouMean } from '../model/suggest.js';
import type { Environment } from './environment.js';
import { readIniSections } from './ini-file.js';

const setting = z.string().optional().catch(undefined);

const profileKeys = z.object({
  host: setting,
  token: setting,
  client_id: setting,
  client_secret: setting,
  auth_type: setting,
  warehouse_id: setting,
  default_profile: setting,
});

export type Profile = z.output<typeof profileKeys>;

const SETTINGS_SECTION = '__settings__';

/** A profile of `~/.databrickscfg`: the named one, else the file's default, else nothing. */
export function readProfile(named: string | undefined, env: Environment): Profile {
  const file = env.DATABRICKS_CONFIG_FILE || join(homedir(), '.databrickscfg');
  const profiles = readProfiles(file);

  const name = named ?? profiles.get(SETTINGS_SECTION)?.default_profile;
  if (name === undefined) return profiles.get('DEFAULT') ?? {};

  const profile = profiles.get(name);
  if (profile) return profile;

  const hint = didYouMean(name, [...profiles.keys()]) || ' Add it there, or name another.';
  throw new LakemapError('usage', `${file} has no profile named ${name}.${hint}`);
}

function readProfiles(file: string): Map<string, Profile> {
  return new Map([...readIniSections(file)].map(([name, keys]) => [name, profileKeys.parse(keys)]));
}
