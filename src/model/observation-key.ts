import { digest, digestNear } from '../text/digest.js';
import {
  nameOfEnd,
  type Observation,
  type ObservationOrigin,
  type ReportedEnd,
} from './lineage.js';

/** The nodes at both ends of an observation. An activity has only a target, so its `from` is empty. */
export interface NodePair {
  from: string;
  to: string;
}

export function observationKey(
  { source, origin }: { source: string; origin: ObservationOrigin },
  observation: Observation,
): string {
  const { from, to } = unresolvedNodes(observation);
  const job = observation.kind === 'edge' && observation.job ? [observation.job] : [];

  return digestNear(to, JSON.stringify([source, origin, observation.kind, from, to, ...job]));
}

/** A table's name is already its node. A path has a placeholder until it is resolved to a table. */
export function unresolvedNodes(observation: Observation): NodePair {
  const nodeOf = (end: ReportedEnd): string =>
    'path' in end ? `/${digest(end.path)}` : nameOfEnd(end).toLowerCase();

  return {
    from: observation.kind === 'edge' ? nodeOf(observation.source) : '',
    to: nodeOf(observation.target),
  };
}
