const SCHEME_ALIASES = new Map([
  ['s3a', 's3'],
  ['s3n', 's3'],
  ['abfs', 'abfss'],
  ['wasb', 'wasbs'],
  ['gcs', 'gs'],
]);

const URI = /^([a-z][a-z0-9+.-]*):(\/\/[^/]*)?(.*)$/is;
const PATTERN_SEGMENT = /[{}*]/;
const PARTITION_SEGMENT = /^[^=]+=/;

/** Gives a location one spelling. The path keeps its case, since object keys are case-sensitive. */
export function normaliseLocation(location: string): string {
  const trimmed = location.trim();
  const [, written, authority = '', path = ''] = URI.exec(trimmed) ?? [];
  if (written === undefined) return withoutTrailingSlashes(trimmed);

  const scheme = SCHEME_ALIASES.get(written.toLowerCase()) ?? written.toLowerCase();

  return `${scheme}:${authority.toLowerCase()}${withoutTrailingSlashes(path)}`;
}

/** A normalised location and each folder above it, nearest first. */
export function enclosingLocations(location: string): string[] {
  const { root, segments } = splitLocation(location);
  const enclosing = [location];

  for (let depth = segments.length - 1; depth >= 0; depth -= 1) {
    enclosing.push([root, ...segments.slice(0, depth)].join('/'));
  }

  return enclosing.filter((folder) => folder !== '');
}

/**
 * The folder of the data set that a normalised path reads. Globs, brace lists and partition folders
 * select files within one data set, and would otherwise create a new node every day.
 */
export function dataSetFolder(location: string): string {
  const { root, segments } = splitLocation(location);
  const selector = segments.findIndex(
    (segment) => PATTERN_SEGMENT.test(segment) || PARTITION_SEGMENT.test(segment),
  );
  if (selector === -1) return location;

  return [root, ...segments.slice(0, selector)].join('/') || location;
}

function splitLocation(location: string): { root: string; segments: string[] } {
  const authority = location.indexOf('://');
  const pathStart = location.indexOf('/', authority === -1 ? 0 : authority + 3);
  if (pathStart === -1) return { root: location, segments: [] };

  return { root: location.slice(0, pathStart), segments: location.slice(pathStart + 1).split('/') };
}

function withoutTrailingSlashes(path: string): string {
  let end = path.length;
  while (path[end - 1] === '/') end -= 1;

  return path.slice(0, end);
}
