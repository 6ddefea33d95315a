export const UNKNOWN_TABLE_TYPE = 'UNKNOWN';
export const METRIC_VIEW_TYPE = 'METRIC_VIEW';
/** What a metric view is taken for when metric views are switched off. */
export const PLAIN_TABLE_TYPE = 'TABLE';
export const RESOURCE_LINK_TYPE = 'RESOURCE_LINK';

/** Tables that only point at another, and may get their columns from it. */
export const POINTER_TYPES = ['FOREIGN', RESOURCE_LINK_TYPE];

export const VIEW_TYPES = ['VIEW', 'MATERIALIZED_VIEW', METRIC_VIEW_TYPE];

const EXTERNAL_TYPES = new Set(['EXTERNAL', 'EXTERNAL_SHALLOW_CLONE']);

const KNOWN_TYPES = new Set([
  ...VIEW_TYPES,
  ...EXTERNAL_TYPES,
  'MANAGED',
  'MANAGED_SHALLOW_CLONE',
  'STREAMING_TABLE',
  ...POINTER_TYPES,
  'GOVERNED',
  'BASE TABLE',
  PLAIN_TABLE_TYPE,
  UNKNOWN_TABLE_TYPE,
]);

export function isViewType(type: string | null): boolean {
  return type !== null && VIEW_TYPES.includes(type);
}

export function isShallowCloneType(type: string): boolean {
  return type.endsWith('_SHALLOW_CLONE');
}

export function isExternalType(type: string): boolean {
  return EXTERNAL_TYPES.has(type);
}

export function isKnownType(type: string): boolean {
  return KNOWN_TYPES.has(type);
}
