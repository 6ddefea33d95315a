// A variable with no value becomes a quoted name that holds `${x}`, however it was written. It is
// refused only where it names a table, since as a value it does not affect lineage.

import { backtick } from '../../model/names.js';
import { stringLiteral } from '../scripts.js';
import { splitAt, type Term, TermReader, toTerms, toText } from '../terms.js';
import { type Token, tokenise, unquoted } from '../tokens.js';
import { missingVariable, variableIn, variableName } from '../variable-names.js';

export type Variables = ReadonlyMap<string, string>;

const TEXT_VARIABLE = /\$\{([^{}]*)\}|\{\{([^{}]*)\}\}|\{(\w+)\}|\$([a-z_]\w*)/gi;
const BEFORE_NAME =
  /^(FROM|JOIN|USING|INTO|OVERWRITE|UPDATE|TABLE|VIEW|EXISTS|CLONE|USE|CATALOG|SCHEMA|DATABASE)$/;
const NAMING_FUNCTIONS = ['TABLE_CHANGES', 'READ_FILES', 'CLOUD_FILES'];

/** Fills in `${x}`, `{{ x }}`, `{x}` and `$x`. Notebooks do that to the text, inside strings too. */
export function withValues(text: string, variables: Variables): string {
  if (variables.size === 0) return text;

  return text.replace(
    TEXT_VARIABLE,
    (whole, a, b, c, d) => variables.get(variableName(a ?? b ?? c ?? d)) ?? whole,
  );
}

/** Works out each `IDENTIFIER(…)` and `:x` that stands for a name, and quotes the variables left. */
export function resolveVariables(terms: Term[], variables: Variables): Term[] {
  const reader = new TermReader(terms);
  const resolved: Term[] = [];

  for (let term = reader.peek(); term; term = reader.peek()) {
    const text = takeParameterisedName(reader, variables);
    const replacement =
      text === undefined
        ? takeNameWithVariable(reader)
        : resolveVariables(toTerms(tokenise(text)), new Map());

    if (replacement) {
      const { space } = term;

      resolved.push(...replacement.map((each, at) => (at === 0 ? { ...each, space } : each)));
      continue;
    }

    if (term.kind === 'group') {
      const isNaming = NAMING_FUNCTIONS.includes(reader.peek(-1)?.key ?? '');
      const inside = isNaming ? withFirstArgument(term.terms, variables) : term.terms;

      resolved.push({ ...term, terms: resolveVariables(inside, variables) });
    } else resolved.push(term);

    reader.at += 1;
  }

  return resolved;
}

/** The first variable with no value, among terms that `resolveVariables` gave. */
export function firstVariable(terms: Term[]): string | undefined {
  for (const term of terms) {
    if (term.kind !== 'group' && term.kind !== 'name') continue;

    const found = term.kind === 'group' ? firstVariable(term.terms) : variableIn(term.text);
    if (found !== undefined) return found;
  }

  return undefined;
}

function takeParameterisedName(reader: TermReader, variables: Variables): string | undefined {
  const [previous, term, next] = [reader.peek(-1), reader.peek(), reader.peek(1)];

  if (term?.key === 'IDENTIFIER' && next?.kind === 'group' && previous?.key !== '.') {
    if (next.terms.length === 0 || splitAt(',', next.terms).length > 1) return undefined;

    reader.at += 2;

    return evaluate(next.terms, variables);
  }

  const isMarker = term?.key === ':' && term.space !== '' && next?.kind === 'word';

  return isMarker && BEFORE_NAME.test(previous?.key ?? '')
    ? evaluate(reader.upTo(reader.at + 2), variables)
    : undefined;
}

/** Joins strings and variables. Any other expression counts as a variable named by its text. */
function evaluate(expression: Term[], variables: Variables): string {
  const textOf = (operand: Term[]): string => {
    const [first, second] = operand;

    if (operand.every((term): term is Token => term.kind === 'string'))
      return operand.map(unquoted).join('');

    if (first?.key === 'CONCAT' && second?.kind === 'group') {
      return splitAt(',', second.terms)
        .map((argument) => evaluate(argument, variables))
        .join('');
    }

    const written = toText(operand).trim().replace(/^:/, '');
    const name = variableIn(written) ?? written;

    return variables.get(name) ?? `\${${name}}`;
  };

  return splitAt('|', expression).map(textOf).join('');
}

/** In `table_changes(:t, 1)`, the parameter stands for a string. */
function withFirstArgument(list: Term[], variables: Variables): Term[] {
  const [colon, name, ...rest] = list;
  if (colon?.key !== ':' || name?.kind !== 'word') return list;

  const value = variables.get(name.text);
  if (value === undefined) throw missingVariable(name.text);

  return [...tokenise(stringLiteral(value)), ...rest];
}

/** Takes one part of a dotted name, such as `sales_${env}`, if it has a variable in it. */
function takeNameWithVariable(reader: TermReader): Term[] | undefined {
  const start = reader.at;
  let text = '';

  for (let term = reader.peek(); term && (text === '' || term.space === ''); term = reader.peek()) {
    if (term.kind === 'word' || term.kind === 'number') {
      text += term.text;
      reader.at += 1;
      continue;
    }

    const variable = takeVariable(reader, text);
    if (variable === undefined) break;

    text += `\${${variable}}`;
  }

  if (text.includes('$')) return [{ kind: 'name', key: '', text: backtick(text), space: '' }];

  reader.at = start;

  return undefined;
}

function takeVariable(reader: TermReader, textBefore: string): string | undefined {
  const key = reader.peek()?.key;
  if (key !== '$' && key !== '{') return undefined;

  const start = reader.at;
  const next = reader.peek(1);

  if (reader.takes('$', '{') || reader.takes('{', '{')) {
    let end = reader.at;
    while (!/^[{}]$/.test(reader.terms[end]?.key ?? '}')) end += 1;

    const name = toText(reader.upTo(end)).trim();
    if (key === '$' ? reader.takes('}') : reader.takes('}', '}')) return name;
  } else if (next?.kind === 'word' && next.space === '') {
    reader.at += 2;

    // In `orders$history`, the dollar is part of the name.
    if (key === '$' ? /^$|[_}]$/.test(textBefore) : reader.takes('}')) return next.text;
  }

  reader.at = start;

  return undefined;
}
