import { hasKeyword, type Term, TermReader } from '../terms.js';
import { namesIn } from './create.js';
import type { Statement } from './statement.js';

const WITHOUT_LINEAGE = new Set(
  `ADD ANALYZE CACHE CALL CLEAR CLOSE COMMENT COMMIT CONVERT DECLARE DENY DESC DESCRIBE END EXECUTE
  EXPLAIN FETCH FSCK GENERATE GET GRANT ITERATE LEAVE LIST MSCK OPEN OPTIMIZE PUT REFRESH REMOVE
  REORG REPAIR RESET RESIGNAL REVOKE ROLLBACK SET SHOW SIGNAL START SYNC UNCACHE UNDROP
  UNSET UNTIL VACUUM`.split(/\s+/),
);

const RUNNING_UNSEEN_SQL = ['EXECUTE', 'CALL', 'CACHE'];
const TAKING_A_VALUE = ['SET', 'DECLARE', 'UNTIL'];

export function isCommand(key: string): boolean {
  return WITHOUT_LINEAGE.has(key);
}

/** Reads a statement that moves no data, such as SET or GRANT. Undefined for any other. */
export function readCommand(terms: Term[]): Statement | undefined {
  const operation = terms[0]?.key ?? '';
  if (!isCommand(operation)) return undefined;

  const reader = new TermReader(terms);
  reader.skipAny('DECLARE', 'OR', 'REPLACE', 'VARIABLE', 'VAR');

  return {
    operation,
    feeds: [],
    isOpaque:
      RUNNING_UNSEEN_SQL.includes(operation) ||
      (TAKING_A_VALUE.includes(operation) && hasQuery(terms)),
    declares: operation === 'DECLARE' ? nameAt(reader) : [],
  };
}

/**
 * Strips BEGIN, IF, loops and the like from a statement, assuming that every branch runs. A
 * condition that reads a table or declares a variable is returned as a statement of its own.
 */
export function readControlFlow(terms: Term[]): { conditions: Statement[]; body: Term[] } {
  const reader = new TermReader(terms);
  const conditions: Statement[] = [];

  for (let start = -1; reader.at > start; ) {
    start = reader.at;

    const isLabelled =
      reader.peek(1)?.key === ':' &&
      /^(BEGIN|LOOP|REPEAT|WHILE|FOR)$/.test(reader.peek(2)?.key ?? '');
    if (isLabelled) reader.at += 2;

    reader.skipAny('BEGIN', 'ATOMIC', 'TRANSACTION', 'ELSE', 'LOOP', 'REPEAT');

    const [operation] = reader.skipAny('IF', 'ELSEIF', 'CASE', 'WHEN', 'WHILE', 'FOR');
    if (operation === undefined) continue;

    const declares = operation === 'FOR' && reader.peek(1)?.key === 'AS' ? nameAt(reader) : [];
    const isOpaque = hasQuery(reader.until('THEN', 'DO'));

    if (reader.skipAny('THEN', 'DO').length === 0) return { conditions: [], body: terms };
    if (isOpaque || declares.length > 0)
      conditions.push({ operation, feeds: [], isOpaque, declares });
  }

  return { conditions, body: reader.rest() };
}

function hasQuery(terms: Term[]): boolean {
  return hasKeyword(terms, 'FROM');
}

function nameAt(reader: TermReader): string[] {
  const term = reader.peek();

  return term?.kind === 'word' || term?.kind === 'name' ? namesIn([term]) : [];
}
