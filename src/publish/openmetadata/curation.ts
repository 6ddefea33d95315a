import { z } from 'zod';
import { digest } from '../../text/digest.js';
import type { PatchOperation } from './api.js';

/** The parts of an entity that people edit too. */
export interface Curated {
  description?: string | null | undefined;
  tags?: { tagFQN: string; labelType?: string | undefined }[] | null | undefined;
  columns?: (Curated & { name: string })[] | null | undefined;
}

/** What lakemap put on an entity, or on one of its columns. A description is kept as a digest. */
export interface Mark {
  column?: string | undefined;
  description?: string | undefined;
  tags?: string[] | undefined;
}

export interface Revision {
  /** What is lakemap's once this is done. */
  marks: Mark[];
  owesRemovals: boolean;
  /** What must come off wherever the server still has it. */
  stale: Mark[];
}

const labels = z.array(z.object({ tagFQN: z.string(), labelType: z.string().optional() }));

/** The server always gives a list that it is asked for, so a reply without it is not an empty one. */
export const curated = z.object({ description: z.string().nullish(), tags: labels });

export const curatedTable = curated.extend({
  columns: z.array(curated.extend({ name: z.string(), tags: labels.nullish() })),
});

/** A bot's PUT only fills what is empty and adds tags. This finds what it leaves for a PATCH to do. */
export function revise(wanted: Curated, earlier: Mark[], mayRemove: boolean): Revision {
  const before = new Map(earlier.map((mark) => [mark.column, mark]));
  // While the columns are unknown, what lakemap put on them stays its own.
  const standing = wanted.columns ? [] : earlier.filter(({ column }) => column !== undefined);
  const revision: Revision = { marks: standing, owesRemovals: false, stale: [] };

  for (const { column, content } of partsOf(wanted)) {
    const was = before.get(column) ?? {};
    const tags = content.tags?.map(({ tagFQN }) => tagFQN) ?? [];
    const description = content.description ? digest(content.description) : undefined;

    const lostTags = was.tags?.filter((tag) => !tags.includes(tag)) ?? [];
    const lost = { column, tags: lostTags, description: description ? undefined : was.description };
    const owed = mayRemove ? { tags: [], description: undefined } : lost;

    const isOutdated = was.description !== description && owed.description === undefined;

    revision.owesRemovals ||= !isBlank(owed);
    revision.marks.push({
      column,
      description: description ?? owed.description,
      tags: [...tags, ...owed.tags],
    });
    revision.stale.push({
      column,
      description: isOutdated ? was.description : undefined,
      tags: mayRemove ? lostTags : [],
    });
  }

  return {
    ...revision,
    marks: revision.marks.filter((mark) => !isBlank(mark)),
    stale: revision.stale.filter((mark) => !isBlank(mark)),
  };
}

/** A description that a person has rewritten stays, and so does a tag that a person applied. */
export function patchFor(current: Curated, wanted: Curated, stale: Mark[]): PatchOperation[] {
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

    // Each removal shifts the tags after it.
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

function isBlank({ description, tags = [] }: Mark): boolean {
  return description === undefined && tags.length === 0;
}
