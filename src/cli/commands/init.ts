import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { DEFAULT_CONFIG_FILE } from '../../config/config.js';
import { ConfigFile } from '../../config/config-file.js';
import { codeOf, isKind, LakemapError, messageOf } from '../../model/errors.js';
import { unityCatalogKeys } from '../../sources/databricks/config/keys.js';
import {
  NO_WAREHOUSE,
  resolveWorkspace,
  secretOf,
  type Workspace,
} from '../../sources/databricks/config/workspace.js';
import { chooseWarehouse } from '../init/choose-warehouse.js';
import { chooseWorkspace } from '../init/choose-workspace.js';
import { hasTerminal } from '../init/questions.js';
import {
  exportSource,
  glueSource,
  type StarterKeys,
  starterConfig,
  workspaceSource,
} from '../init/starter-config.js';
import type { Invocation } from '../invocation.js';

export interface InitOptions {
  from?: string;
  encoding?: string;
  workspaceUrl?: string;
  warehouseId?: string;
  /** False with `--no-warehouse`. */
  warehouse: boolean;
  profile?: string;
  caCertificatePath?: string;
  awsRegion?: string;
  /** False with `--no-input`. */
  input: boolean;
  force?: boolean;
}

const HOST_VARIABLE = `\${DATABRICKS_HOST}`;

const BROWSER_SIGN_IN =
  'To sign in with a browser, run `databricks auth login`, then `lakemap init --force`.';

const NO_WORKSPACE = `Warning: No Databricks workspace or credential was found, so this config does not work yet.
  - ${BROWSER_SIGN_IN}
  - To use a token, set DATABRICKS_HOST and DATABRICKS_TOKEN.
  - For saved files or for Glue, run \`lakemap init --force\` with --from DIR or --aws-region REGION.`;

export async function init(cli: Invocation, options: InitOptions): Promise<void> {
  const path = cli.options.config ?? DEFAULT_CONFIG_FILE;

  // This is checked before any question is asked, so that nobody answers in vain.
  if (!options.force && existsSync(path)) throw alreadyExists(path);

  const config = starterConfig(await sourceFor(cli, options, path));

  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, config, { flag: options.force ? 'w' : 'wx' });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw alreadyExists(path);

    throw new LakemapError(
      'usage',
      `Cannot write ${path} (${messageOf(error)}). Choose another place with -c FILE.`,
    );
  }

  cli.remark(
    `Wrote ${path}. Look it over, check it with \`lakemap doctor\`, then run \`lakemap harvest\`.`,
  );
}

async function sourceFor(cli: Invocation, options: InitOptions, path: string): Promise<string> {
  if (options.awsRegion !== undefined) return glueSource(options.awsRegion);
  if (options.from !== undefined)
    return exportSource(relativeToConfig(path, options.from), options.encoding);

  const mayAsk = options.input && hasTerminal(cli);
  const { profile, workspaceUrl } = await chooseWorkspace(cli, options, mayAsk);
  const certificate = options.caCertificatePath;

  const keys: StarterKeys = {
    profile,
    workspace_url: workspaceUrl || (profile === undefined ? HOST_VARIABLE : undefined),
    warehouse_id: options.warehouse ? options.warehouseId : NO_WAREHOUSE,
    ca_certificate_path:
      certificate && !isAbsolute(certificate) ? relativeToConfig(path, certificate) : certificate,
  };

  const workspace = tryResolveWorkspace(cli, keys, path);
  if (workspace) keys.warehouse_id ??= await chooseWarehouse(cli, workspace, mayAsk);

  return workspaceSource(keys);
}

/** Reads the keys as a harvest would. A fault is only a warning: the config may be for another machine. */
function tryResolveWorkspace(
  cli: Invocation,
  keys: StarterKeys,
  path: string,
): Workspace | undefined {
  const file = new ConfigFile(path, dirname(resolve(path)), keys, cli.env);

  try {
    const workspace = resolveWorkspace(file.parse(unityCatalogKeys, file.keys), file, []);
    cli.secrets.add(secretOf(workspace));

    return workspace;
  } catch (error) {
    if (!isKind(error, 'usage')) throw error;

    const isUnnamed = keys.workspace_url === HOST_VARIABLE && !cli.env.DATABRICKS_HOST;
    const cure = keys.profile === undefined ? `\n${BROWSER_SIGN_IN}` : '';

    cli.remark(isUnnamed ? NO_WORKSPACE : `Warning: ${error.message}${cure}`);

    return undefined;
  }
}

/** A path in a config is relative to the config. */
function relativeToConfig(configPath: string, path: string): string {
  return relative(dirname(resolve(configPath)), path) || '.';
}

function alreadyExists(path: string): LakemapError {
  return new LakemapError(
    'usage',
    `${path} already exists, and has been left as it is. Add --force to replace it.`,
  );
}
