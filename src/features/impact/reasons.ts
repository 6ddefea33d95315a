import { isAliasEdge } from '../lineage/column-flow.js';
import type { Finding } from './affected-consumers.js';
import type { Affected, Break } from './walk-impact.js';

// Each reason is a sentence that the owner of a table or a consumer can check.

export function whyTableBreaks({ from, edge, to, via, pair }: Break): string {
  const source = nameOf(from);

  if (from.variant === 'failing') return `Reads other columns of ${failingView(from)}.`;
  if (edge.kind === 'COPY')
    return `${isAliasEdge(edge) ? 'Shares its files with' : 'Points at'} ${from.at.name}.`;
  if (via === 'unknown')
    return `Is written from ${from.at.name}, and which columns it uses is unknown.`;
  if (via === 'filter') return `Its SQL uses ${source}, as in a filter or a join.`;
  if (pair) return `Takes its values from ${source}.`;
  if (to.type?.endsWith('_SHALLOW_CLONE')) return `Is a shallow clone of ${source}.`;

  return `${edge.kind === 'VIEW' ? 'Is a view over' : 'Is written from'} ${source}.`;
}

export function whyConsumerBreaks({ place, action, target, areColumnsKnown }: Finding): string {
  const verb = action === 'reads' ? 'Reads' : 'Writes';
  const purpose = target ? ` to write ${target.name}` : '';

  if (place.variant === 'failing') return `Reads other columns of ${failingView(place)}.`;

  return place.column !== undefined && !areColumnsKnown
    ? `${verb} ${place.at.name}${purpose}, and which columns it uses is unknown.`
    : `${verb} ${nameOf(place)}${purpose}.`;
}

function nameOf({ at, column }: Affected): string {
  return column === undefined ? at.name : `${at.name}.${column}`;
}

function failingView({ at }: Affected): string {
  return `${at.name}, a view that fails until it is mended`;
}
