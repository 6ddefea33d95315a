import { type Format1, rewriteRows } from './rows.js';

/**
 * Format 1 called a table a copy because it looked like another. That is all the evidence that these
 * have, so none is offered for removal until a run has judged it again.
 */
export async function addEvidence(db: Format1): Promise<void> {
  await rewriteRows(db, 'duplicate_group', ({ body }) => {
    const group: { copies: { keeper: string }[] } = JSON.parse(body);

    const copies = group.copies.map((copy) => {
      const message = `Similar to ${copy.keeper}, but with no evidence of the same rows.`;

      return {
        ...copy,
        copied_at: null,
        renames: [],
        evidence: [{ kind: 'alike', message }],
        holds: [],
      };
    });

    return { body: JSON.stringify({ ...group, copies }) };
  });
}
