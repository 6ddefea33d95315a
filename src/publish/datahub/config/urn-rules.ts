import type { Stamp } from '../../../model/inventory.js';
import type { Link } from '../../../model/links.js';
import type { UrnRules } from '../../../model/urn-rules.js';
import type { SourceConfig } from '../../../sources/source-config.js';

export function urnRulesOf(source: SourceConfig): UrnRules {
  const { instance, env, gluePlatform, lowerCasesUrns } = source.datahub;

  if (source.type === 'glue') {
    const { catalogStamps } = source.reads;
    const region = 'aws' in source.from ? source.from.aws.region : undefined;

    return { platform: gluePlatform, instance, env, lowerCase: false, catalogStamps, region };
  }

  return {
    platform: 'databricks',
    instance,
    env,
    lowerCase: lowerCasesUrns,
    workspace: workspaceOf(source),
  };
}

/** Where the config says that what a foreign table mirrors lives. */
export function stampOfTarget({ remote }: Link, source: SourceConfig): Stamp | undefined {
  if (remote === undefined || source.type === 'glue') return undefined;

  return new Map(Object.entries(source.reads.federation.connections)).get(
    remote.connection.toLowerCase(),
  );
}

function workspaceOf(source: SourceConfig): string | undefined {
  const { includeMetastore, workspaceName } = source.datahub;
  if (!includeMetastore || source.type !== 'unity-catalog') return undefined;

  return workspaceName ?? new URL(source.workspace.origin).hostname.split('.')[0];
}
