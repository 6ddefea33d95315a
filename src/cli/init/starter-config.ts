/** The keys of a `unity-catalog` source that `init` decides. None of them is a secret. */
export type StarterKeys = Partial<
  Record<'profile' | 'workspace_url' | 'warehouse_id' | 'ca_certificate_path', string>
>;

const UNITY_OPTIONS = `      # catalogs: [main]
      # schema_pattern:
      #   deny: ['.*\\.scratch$']
      lineage_lookback_days: 90`;

export function starterConfig(source: string): string {
  return `# Every key is described in docs/reference/config.md.
sources:
${source}

duplicates:
  threshold: 0.5
`;
}

export function glueSource(region: string): string {
  return `  - name: glue
    type: glue
    config:
      aws_region: ${quoted(region)}
      # Credentials come from the usual AWS variables and profiles.
      # aws_role: arn:aws:iam::111122223333:role/Reader
      # database_pattern:
      #   deny: ['scratch$']`;
}

export function workspaceSource(keys: StarterKeys): string {
  const lines = Object.entries(keys).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}: ${quoted(value)}`],
  );

  if (keys.warehouse_id === undefined) {
    lines.push(
      "# warehouse_id: abc123  # Else DATABRICKS_WAREHOUSE_ID, the profile's, or REST alone.",
    );
  }
  if (keys.profile === undefined) {
    lines.push(
      '# Credentials come from DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and',
      '# DATABRICKS_CLIENT_SECRET, or a profile. `lakemap sql grants` prints what they need.',
    );
  }

  return [
    '  - name: workspace',
    '    type: unity-catalog',
    '    config:',
    ...lines.map((line) => `      ${line}`),
    UNITY_OPTIONS,
  ].join('\n');
}

export function exportSource(path: string, encoding?: string): string {
  return [
    '  - name: export',
    '    type: export',
    '    config:',
    `      path: ${quoted(path)}`,
    ...(encoding === undefined ? [] : [`      encoding: ${encoding}`]),
    UNITY_OPTIONS,
  ].join('\n');
}

/** JSON's strings are valid YAML, whatever they hold. */
function quoted(value: string): string {
  return JSON.stringify(value);
}
