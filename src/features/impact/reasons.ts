import { isAliasEdge } from '../lineage/column-flow.js';
import type { ConsumerImpact } from './affected-consumers.js';
import type { AffectedPosition, Break } from './walk-impact.js';

// Each reason is a sentence that the owner of a table or a consumer can check.

const PHRASES = {
  table: 'Is written from',
  view: 'Is a view over',
  alias: 'Shares its files with',
  link: 'Points at',
  clone: 'Is a shallow clone of',
};

/** How a table depends on the whole of another. */
export type TableDependence = keyof typeof PHRASES;

export const RELATIONS = Object.keys(PHRASES) as TableDependence[];

export function relationOf({ edge, to }: Break): TableDependence {
  if (edge.kind === 'COPY') return isAliasEdge(edge) ? 'alias' : 'link';
  if (edge.kind === 'VIEW') return 'view';

  return to.type?.endsWith('_SHALLOW_CLONE') ? 'clone' : 'table';
}

export function whyWholeTableBreaks(relation: TableDependence, source: string): string {
  return `${PHRASES[relation]} ${source}.`;
}

export function whyTableBreaks(broken: Break): string {
  const { from, edge, via } = broken;

  if (from.variant === 'failing') return `Reads other columns of ${failingView(from)}.`;
  if (edge.kind === 'COPY' || via === 'table')
    return whyWholeTableBreaks(relationOf(broken), from.at.name);
  if (via === 'unknown')
    return `${PHRASES[relationOf(broken)]} ${from.at.name}, and which columns it uses is unknown.`;

  return via === 'filter'
    ? `Its SQL depends on ${nameOf(from)}, as in a filter or a join.`
    : `Takes its values from ${nameOf(from)}.`;
}

export function whyConsumerBreaks({
  place,
  action,
  target,
  areColumnsKnown,
}: ConsumerImpact): string {
  const verb = action === 'reads' ? 'Reads' : 'Writes';
  const purpose = target ? ` to write ${target.name}` : '';

  if (place.variant === 'failing') return `Reads other columns of ${failingView(place)}.`;

  return place.column !== undefined && !areColumnsKnown
    ? `${verb} ${place.at.name}${purpose}, and which columns it uses is unknown.`
    : `${verb} ${nameOf(place)}${purpose}.`;
}

function nameOf({ at, column }: AffectedPosition): string {
  return column === undefined ? at.name : `${at.name}.${column}`;
}

function failingView({ at }: AffectedPosition): string {
  return `${at.name}, a view that fails until it is mended`;
}
