import type { Pipeline } from '../../sink-config.js';
import type { EntityAspects } from '../entity.js';
import { asciiJson } from '../urns.js';

/** A metadata change proposal: one write to one aspect of one entity. */
export interface Proposal {
  entityType: string;
  entityUrn: string;
  changeType: 'UPSERT' | 'PATCH' | 'CREATE';
  aspectName: string;
  /** The aspect, or a patch to it. */
  value: unknown;
}

export type Subject = Pick<EntityAspects, 'urn' | 'type'>;

export interface SystemMetadata {
  lastObserved: number;
  runId: string;
  lastRunId: string;
  pipelineName?: string | undefined;
}

export const DEFINITION = 'propertyDefinition';

export function proposal(
  { urn, type }: Subject,
  changeType: Proposal['changeType'],
  aspectName: string,
  value: unknown,
): Proposal {
  return { entityType: type, entityUrn: urn, changeType, aspectName, value };
}

/**
 * Writes an aspect whole. A property's definition is written only if it is absent, because people
 * may have reworded it and its type cannot change.
 */
export function wholeAspect(subject: Subject, aspectName: string, aspect: unknown): Proposal {
  return proposal(subject, aspectName === DEFINITION ? 'CREATE' : 'UPSERT', aspectName, aspect);
}

export function eventWrites(entity: EntityAspects): Proposal[] {
  return entity.events?.map((each) => wholeAspect(entity, each.aspectName, each.aspect)) ?? [];
}

export function softDeletion(subject: Subject): Proposal {
  return wholeAspect(subject, 'status', { removed: true });
}

export function systemMetadataOf({ name, runId }: Pipeline, now = Date.now()): SystemMetadata {
  return {
    lastObserved: now,
    runId: runId ?? `lakemap-${new Date(now).toISOString().replace(/[-:]|\.\d+/g, '')}`,
    lastRunId: 'no-run-id-provided',
    pipelineName: name,
  };
}

/** The form that Rest.li takes, in which the aspect is an ASCII string. */
export function wireForm(each: Proposal, systemMetadata: SystemMetadata): object {
  const contentType =
    each.changeType === 'PATCH' ? 'application/json-patch+json' : 'application/json';

  return envelope(each, { value: asciiJson(each.value), contentType }, systemMetadata);
}

/** The size in bytes of a value once it is nested in a proposal as a string. */
export function wireSize(value: unknown): number {
  return JSON.stringify(asciiJson(value)).length;
}

export function openApiForm(each: Proposal, systemMetadata: SystemMetadata): object {
  const value = Array.isArray(each.value) ? { patch: each.value } : each.value;

  return { urn: each.entityUrn, [each.aspectName]: { value, systemMetadata, headers: {} } };
}

export function fileForm(each: Proposal, systemMetadata: SystemMetadata): object {
  return envelope(each, { json: each.value }, systemMetadata);
}

function envelope(each: Proposal, aspect: object, systemMetadata: SystemMetadata): object {
  const { entityType, entityUrn, changeType, aspectName } = each;
  const headers = changeType === 'CREATE' ? { 'If-None-Match': '*' } : undefined;

  return { entityType, entityUrn, changeType, aspectName, aspect, systemMetadata, headers };
}
