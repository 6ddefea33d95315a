const MASK = '*****';

const SECRET_NAME =
  '(?:passw(?:or)?d|pwd|secret|credentials?|token|(?:api|access|account|private|secret)[._-]?key)';

const SECRET_KEY = new RegExp(`${SECRET_NAME}(?![a-z_])|passw(or)?d|secret`, 'i');

/** Each keeps its first group, and masks the rest. */
const SECRETS_IN_TEXT = [
  /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,500}(?=@)/g,
  /(:thin:[^\s/@:]{1,200}\/)[^\s@]{1,500}(?=@)/gi,
  new RegExp(
    `(${SECRET_NAME}\\\\?["']?\\s{0,20}[=:,]\\s{0,20}(?=\\\\?["'])|${SECRET_NAME}=)("(?:[^"\\\\]|\\\\.)*"|'(?:[^'\\\\]|\\\\.)*'|\\\\".*?\\\\"|\\{[^}]*\\}|[^\\s&;"']+)`,
    'gi',
  ),
];

/** Masks the passwords in URLs and settings. JDBC tables keep theirs among their parameters. */
export function scrubText(text: string): string {
  return SECRETS_IN_TEXT.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** Sorted by key, so that the order of a reply cannot pass for a change. */
export function scrubProperties<Value>(properties: Record<string, Value>): Record<string, Value> {
  const entries = Object.keys(properties)
    .sort()
    .map((key) => [key, SECRET_KEY.test(key) ? MASK : scrubValue(properties[key])]);

  return Object.fromEntries(entries);
}

function scrubValue(value: unknown): unknown {
  if (typeof value === 'string') return scrubText(value);
  if (Array.isArray(value)) return value.map(scrubValue);

  return typeof value === 'object' && value !== null ? scrubProperties({ ...value }) : value;
}
