// People edit descriptions and tags in OpenMetadata too. lakemap records which ones it wrote, so
// that it can later change or remove those and no others.

import { z } from 'zod';
import { digest } from '../../text/digest.js';
import type { PatchOperation } from './api.js';

/** The parts of an entity that people edit too. */
export interface Curated {
  description?: string | null | undefined;
  tags?: { tagFQN: string; labelType?: string | undefined }[] | null | undefined;
  columns?: (Curated & { name: string })[] | null | undefined;
}

/** What lakemap wrote on an entity or one of its columns. A description is kept as a digest. */
export interface WrittenFields {
  column?: string | undefined;
  description?: string | undefined;
  tags?: string[] | undefined;
}

export interface Revision {
  /** What lakemap will have written once this revision is sent. */
  marks: WrittenFields[];
  owesRemovals: boolean;
  /** What must be removed, if the server still has it. */
  stale: WrittenFields[];
}

const labels = z.array(z.object({ tagFQN: z.string(), labelType: z.string().optional() }));

/** The server always returns a list that was asked for, so a missing list is an error. */
export const curated = z.object({ description: z.string().nullish(), tags: labels });

export const curatedTable = curated.extend({
  columns: z.array(curated.extend({ name: z.string(), tags: labels.nullish() })),
});

/** A bot's PUT only fills empty fields and adds tags. This finds what a PATCH must do afterwards. */
export function revise(wanted: Curated, earlier: WrittenFields[], mayRemove: boolean): Revision {
  const before = new Map(earlier.map((mark) => [mark.column, mark]));
  // While the columns are unknown, keep the record of what lakemap wrote on them.
  const retained = wanted.columns ? [] : earlier.filter(({ column }) => column !== undefined);
  const revision: Revision = { marks: retained, owesRemovals: false, stale: [] };

  for (const { column, content } of partsOf(wanted)) {
    const previous = before.get(column) ?? {};
    const tags = content.tags?.map(({ tagFQN }) => tagFQN) ?? [];
    const description = content.description ? digest(content.description) : undefined;

    const lostTags = previous.tags?.filter((tag) => !tags.includes(tag)) ?? [];
    const lost = {
      column,
      tags: lostTags,
      description: description ? undefined : previous.description,
    };
    const deferred = mayRemove ? { tags: [], description: undefined } : lost;

    const isOutdated = previous.description !== description && deferred.description === undefined;

    revision.owesRemovals ||= !isBlank(deferred);
    revision.marks.push({
      column,
      description: description ?? deferred.description,
      tags: [...tags, ...deferred.tags],
    });
    revision.stale.push({
      column,
      description: isOutdated ? previous.description : undefined,
      tags: mayRemove ? lostTags : [],
    });
  }

  return {
    ...revision,
    marks: revision.marks.filter((mark) => !isBlank(mark)),
    stale: revision.stale.filter((mark) => !isBlank(mark)),
  };
}

/** Leaves alone any description that a person has rewritten, and any tag that a person applied. */
export function patchFor(
  current: Curated,
  wanted: Curated,
  stale: WrittenFields[],
): PatchOperation[] {
  const marks = new Map(stale.map((mark) => [mark.column, mark]));
  const texts = new Map(
    partsOf(wanted).map(({ column, content }) => [column, content.description]),
  );

  return partsOf(current).flatMap(({ column, path, content: { description, tags } }) => {
    const mark = marks.get(column) ?? {};
    const value = texts.get(column) ?? undefined;

    const operations: PatchOperation[] = (tags ?? []).flatMap(({ tagFQN, labelType }, index) =>
      labelType === 'Automated' && mark.tags?.includes(tagFQN)
        ? { op: 'remove', path: `${path}/tags/${index}` }
        : [],
    );

    if (description && digest(description) === mark.description) {
      operations.push({ op: value ? 'add' : 'remove', path: `${path}/description`, value });
    }

    // Remove from the end, because each removal shifts the tags after it.
    return operations.reverse();
  });
}

function partsOf(entity: Curated): { column?: string; path: string; content: Curated }[] {
  const columns = (entity.columns ?? []).map((content, index) => ({
    column: content.name,
    path: `/columns/${index}`,
    content,
  }));

  return [{ path: '', content: entity }, ...columns];
}

function isBlank({ description, tags = [] }: WrittenFields): boolean {
  return description === undefined && tags.length === 0;
}
