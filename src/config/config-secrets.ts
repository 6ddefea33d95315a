import { proxySecrets } from '../network/settings.js';
import type { Workspace } from '../sources/databricks/config/workspace.js';
import type { SourceConfig } from '../sources/source-config.js';

export function secretsOf(source: SourceConfig): (string | undefined)[] {
  if (source.type === 'glue') {
    const { keys, roles = [], network } = 'aws' in source.from ? source.from.aws : {};

    return [
      keys?.secretAccessKey,
      keys?.sessionToken,
      ...roles.map((role) => role.ExternalId),
      ...(network ? proxySecrets(network) : []),
    ];
  }

  const passwords = [...source.remoteUrls.values()].flatMap(passwordsIn);
  if (source.type === 'export') return passwords;

  const { workspace, membership } = source;
  const forScim = membership?.from === 'scim' ? membership.own : undefined;

  return [...passwords, secretOf(workspace), forScim && secretOf(forScim)];
}

export function secretOf({ credential }: Workspace): string | undefined {
  if (credential.kind === 'cli') return undefined;

  return credential.kind === 'token' ? credential.token : credential.clientSecret;
}

export function passwordsIn(url: string): (string | undefined)[] {
  const { password, searchParams } = new URL(url);

  // Only where it stands as a password: one such as "lakemap" is also the name of much else.
  return [password && `:${password}@`, searchParams.get('password') ?? undefined];
}
