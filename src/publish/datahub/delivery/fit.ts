import { mapValues } from 'es-toolkit/object';
import { isPlainObject } from 'es-toolkit/predicate';
import { type Note, warning } from '../../../model/notes.js';
import { formatBytes, truncate } from '../../../text/phrases.js';
import type { Aspect } from '../entity.js';
import type { Outgoing } from './outgoing.js';
import { wireSize } from './proposals.js';
import { urnProblem } from './urn-rules.js';

/** Where URNs appear: in these fields of a list's items, or as the items of these lists. */
const REFERENCES = ['tag', 'owner', 'dataset', 'entity', 'user', 'foreignDataset', 'propertyUrn'];
const LISTS_OF_REFERENCES = ['siblings', 'domains', 'inputDatasets', 'outputDatasets'];
const COLUMN_EDGE_ENDS = ['upstreams', 'downstreams'];

/** DataHub drops an aspect that is too large or has a bad URN, so this trims it, with a warning. */
export function fitEntity(entity: Outgoing, mostBytes: number, notes: Note[]): Outgoing {
  // The whole entity will be refused and reported, so there is no need to warn here too.
  if (urnProblem(entity.urn)) return entity;

  const isValid = (urn: unknown): boolean => {
    const problem = typeof urn === 'string' ? urnProblem(urn) : undefined;

    if (problem) {
      const message = `References to "${truncate(String(urn), 200)}" are left out: DataHub takes nothing that ${problem}.`;
      notes.push(warning('urn_invalid', message));
    }

    return problem === undefined;
  };

  const fitAspect = (name: string, original: Aspect): Aspect => {
    const aspect = withValidReferences(original, name, isValid);
    if (wireSize(aspect) <= mostBytes) return aspect as Aspect;

    const message = `The ${name} of ${entity.urn} is cut short: DataHub takes no more than ${formatBytes(mostBytes)} of it.`;
    notes.push(warning('aspect_trimmed', message));

    return trimmed(aspect, mostBytes) as Aspect;
  };

  return {
    ...entity,
    aspects: mapValues(entity.aspects, (aspect, name) => fitAspect(name, aspect)),
    events: entity.events?.map(({ aspectName, aspect }) => ({
      aspectName,
      aspect: fitAspect(aspectName, aspect),
    })),
  };
}

function withValidReferences(
  value: unknown,
  key: string,
  isValid: (urn: unknown) => boolean,
): unknown {
  if (isPlainObject(value))
    return mapValues(value, (member, name) => withValidReferences(member, String(name), isValid));

  if (!Array.isArray(value)) return value;
  if (LISTS_OF_REFERENCES.includes(key)) return value.filter(isValid);

  const names = key === 'fineGrainedLineages' ? COLUMN_EDGE_ENDS : REFERENCES;

  return value
    .filter((item) => !isPlainObject(item) || names.flatMap((name) => item[name]).every(isValid))
    .map((item) => withValidReferences(item, '', isValid));
}

/** Repeatedly shortens the largest list or string in a value, until the value fits. */
function trimmed(value: unknown, mostBytes: number): unknown {
  let current = value;
  let size = wireSize(current);

  while (size > mostBytes) {
    current = shortened(current, size - mostBytes);

    const before = size;
    size = wireSize(current);
    if (size >= before) break;
  }

  return current;
}

function shortened(value: unknown, excess: number): unknown {
  const size = wireSize(value);

  // Cut at most half at a time, since another member may then be the largest.
  const share = Math.max(0.5, 1 - excess / size - 0.001);

  if (typeof value === 'string') {
    return value.slice(0, Math.floor(value.length * share)).replace(/[\ud800-\udbff]$/, '');
  }
  if (typeof value !== 'object' || value === null) return value;

  const members = Object.entries(value).map(([key, member]) => ({
    key,
    member,
    bytes: member === undefined ? 0 : wireSize(member),
  }));
  const largest = members.reduce((a, b) => (b.bytes > a.bytes ? b : a));

  if (Array.isArray(value)) {
    return largest.bytes > size / 2
      ? value.with(Number(largest.key), shortened(largest.member, excess))
      : value.slice(0, Math.floor(value.length * share));
  }

  return { ...value, [largest.key]: shortened(largest.member, excess) };
}
