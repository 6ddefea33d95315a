import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'ini';
import { z } from 'zod';
import { codeOf, LakemapError, messageOf } from '../model/errors.js';
import { didYouMean } from '../model/suggest.js';
import type { Environment } from './environment.js';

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
  // The parser would take a dot in a section's name for nesting, and host names are common there.
  const text = readIfPresent(file).replace(/^\s*\[.*\]/gm, (heading) =>
    heading.trim().replaceAll('.', '\\.'),
  );

  const profiles = new Map<string, Profile>();

  for (const [name, content] of Object.entries(parse(text))) {
    const profile = profileKeys.safeParse(content);
    if (profile.success) profiles.set(name.replaceAll('\\.', '.'), profile.data);
  }

  return profiles;
}

function readIfPresent(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return '';

    throw new LakemapError('usage', `${file} cannot be read (${messageOf(error)}).`);
  }
}
