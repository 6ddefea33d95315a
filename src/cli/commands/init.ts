import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { DEFAULT_CONFIG_FILE } from '../../config/config.js';
import { codeOf, LakemapError, messageOf } from '../../model/errors.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Invocation } from '../invocation.js';

export interface InitOptions {
  from?: string;
  workspaceUrl?: string;
  warehouseId?: string;
  profile?: string;
  awsRegion?: string;
  force?: boolean;
}

export function init(cli: Invocation, options: InitOptions): ExitCode {
  const path = cli.options.config ?? DEFAULT_CONFIG_FILE;

  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, starterConfig(sourceFor(options, path)), {
      flag: options.force ? 'w' : 'wx',
    });
  } catch (error) {
    throw new LakemapError(
      'usage',
      codeOf(error) === 'EEXIST'
        ? `${path} already exists, and has been left as it is. Add --force to replace it.`
        : `Cannot write ${path} (${messageOf(error)}). Choose another place with -c FILE.`,
    );
  }

  cli.remark(
    `Wrote ${path}. Look it over, check it with \`lakemap doctor\`, then run \`lakemap harvest\`.`,
  );

  return EXIT.complete;
}

function starterConfig(source: string): string {
  return `# Every key is described in docs/configuration.md.
sources:
${source}

duplicates:
  threshold: 0.5
`;
}

function sourceFor(options: InitOptions, configPath: string): string {
  if (options.awsRegion !== undefined) return glueSource(options.awsRegion);

  const source =
    options.from === undefined
      ? workspaceSource(options)
      : exportSource(relative(dirname(resolve(configPath)), options.from) || '.');

  return `${source}
      # catalogs: [main]
      # schema_pattern:
      #   deny: ['.*\\.scratch$']
      lineage_lookback_days: 90`;
}

function glueSource(region: string): string {
  return `  - name: glue
    type: glue
    config:
      aws_region: ${quoted(region)}
      # Credentials come from the usual AWS variables and profiles.
      # aws_role: arn:aws:iam::111122223333:role/Reader
      # database_pattern:
      #   deny: ['scratch$']`;
}

function workspaceSource({ workspaceUrl, warehouseId, profile }: InitOptions): string {
  const setting = (key: string, value: string | undefined, variable: string): string[] => {
    if (value !== undefined) return [`${key}: ${quoted(value)}`];

    return profile === undefined ? [`${key}: \${${variable}}`] : [];
  };

  const lines = [
    ...(profile === undefined ? [] : [`profile: ${quoted(profile)}`]),
    ...setting('workspace_url', workspaceUrl, 'DATABRICKS_HOST'),
    ...setting('warehouse_id', warehouseId, 'DATABRICKS_WAREHOUSE_ID'),
    '# Credentials come from DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and',
    '# DATABRICKS_CLIENT_SECRET, or a profile. `lakemap sql grants` prints what they need.',
  ];

  return [
    '  - name: workspace',
    '    type: unity-catalog',
    '    config:',
    ...lines.map((line) => `      ${line}`),
  ].join('\n');
}

function exportSource(path: string): string {
  return [
    '  - name: export',
    '    type: export',
    '    config:',
    `      path: ${quoted(path)}`,
  ].join('\n');
}

/** JSON's strings are valid YAML, whatever they hold. */
function quoted(value: string): string {
  return JSON.stringify(value);
}
