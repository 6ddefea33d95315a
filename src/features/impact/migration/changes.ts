import { fullName } from '../../../model/names.js';
import type { ColumnDefinition } from '../../../sql/ddl/ddl.js';
import { tokenise, unquoted } from '../../../sql/tokens.js';
import type { Change } from '../change.js';
import type { Slot } from './draft.js';
import type { DraftTable } from './draft-table.js';
import { compareTypes, typeLabel } from './type-changes.js';

type Finding = Pick<Change, 'kind' | 'certainty' | 'description'> & { line?: number };

const FIELD_VERBS = { drop: 'Drops', rename: 'Renames', retype: 'Changes the type of' };

/** How what a name stands for after the script differs from what it stood for before. */
export function changesAt(
  slot: Slot,
  { newName, storedText }: { newName: string | undefined; storedText: string | undefined },
): Change[] {
  const { key, stored, first, current } = slot;
  if (first === undefined) return [];

  const table = stored ? fullName(stored.name) : key;

  const toChange = (finding: Finding, column: string | null = null): Change => ({
    ...finding,
    table,
    column,
    line: finding.line ?? slot.line ?? null,
  });

  if (current === undefined) return [toChange(removal(table, newName))];

  const newColumnNames = new Map(
    current === first ? [...current.columns.values()].map(({ was, name }) => [was, name]) : [],
  );

  const before = [
    ...(stored?.columns ?? []),
    ...first.assumed.map((name) => ({ name, type: null })),
  ];

  const changes = before.flatMap((column) => {
    const newColumnName = newColumnNames.get(column.name.toLowerCase());
    const finding = columnChange(table, column, current, newColumnName);

    return finding ? toChange(finding, column.name) : [];
  });

  const losesColumns = changes.some(({ kind }) => kind === 'drop');
  const doubt = isRedefined(slot) && !losesColumns && doubtAbout(slot, current, storedText);
  if (!doubt) return changes;

  const description = `Replaces ${table}, ${doubt}.`;

  return [...changes, toChange({ kind: 'redefine', certainty: 'possible', description })];
}

/** Whether the name now has a new definition, or another table. */
export function isRedefined({ first, current }: Slot): boolean {
  return current !== undefined && (current !== first || current.definition !== undefined);
}

function removal(name: string, newName: string | undefined): Finding {
  return newName === undefined
    ? { kind: 'drop', certainty: 'sure', description: `Drops ${name}.` }
    : { kind: 'rename', certainty: 'sure', description: `Renames ${name} to ${newName}.` };
}

function columnChange(
  tableName: string,
  before: ColumnDefinition,
  table: DraftTable,
  newName: string | undefined,
): Finding | undefined {
  const key = before.name.toLowerCase();
  const name = `${tableName}.${before.name}`;
  const line = table.editedAt.get(key);

  if (table.lacks(key)) return { ...removal(name, newName), line };

  const type = table.columns.get(key)?.type;
  const retype = type ? typeChange(name, before.type, type, line !== undefined) : undefined;
  if (retype) return { ...retype, line };

  if (line !== undefined && table.definition === undefined && table.columns.get(key)?.was !== key) {
    const description = `Puts another column in the place of ${name}, so its values are lost.`;

    return { kind: 'redefine', certainty: 'possible', description, line };
  }

  const edit = table.fieldEdits.get(key);
  if (edit === undefined || edit.kind === 'add') return undefined;

  const description = `${FIELD_VERBS[edit.kind]} the field ${edit.path.slice(1).join('.')} of ${name}.`;

  return { kind: edit.kind, certainty: 'possible', description, line: edit.line };
}

function typeChange(
  name: string,
  before: string | null,
  after: string,
  isEdited: boolean,
): Finding | undefined {
  const unknown = isEdited ? 'unknown' : 'same';
  const change = before === null ? unknown : compareTypes(before, after);
  if (change === 'same') return undefined;

  const from = before === null ? '' : ` from ${typeLabel(before)}`;

  return {
    kind: 'retype',
    certainty: change === 'other' ? 'sure' : 'possible',
    description: `Changes the type of ${name}${from} to ${typeLabel(after)}.`,
  };
}

/** Why a new definition that is not seen to lose a column might still break something. */
function doubtAbout(
  { stored, first, current }: Slot,
  { definition, hasAllColumns }: DraftTable,
  storedText: string | undefined,
): string | undefined {
  const text = definition?.view?.text;

  if (text !== undefined && storedText !== undefined && plainText(text) === plainText(storedText))
    return undefined;

  if (!hasAllColumns) return 'and its new columns cannot be told';
  if (!stored?.columns) return 'whose present columns are not known';

  if (text !== undefined) return 'with a new query that keeps its columns';

  return current === first ? undefined : 'with another table, whose rows may differ';
}

/** Without layout, comments, backticks, the case of names, or parentheses around the whole. */
function plainText(query: string): string {
  const words = tokenise(query)
    .filter(({ key }) => key !== ';')
    .map((token) => (token.kind === 'string' ? token.text : unquoted(token).toLowerCase()));

  return (words[0] === '(' && words.at(-1) === ')' ? words.slice(1, -1) : words).join(' ');
}
