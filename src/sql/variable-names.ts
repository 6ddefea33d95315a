import { SqlError } from './lineage.js';

const PLACEHOLDER = /\$\{([^{}]*)\}|\{\{([^{}]*)\}\}/;

/** `${var:x}` and `${hivevar:x}` are older spellings of `${x}`. */
export function variableName(written: string): string {
  return written.trim().replace(/^(hive)?var:/, '');
}

/** The first variable that a name holds. */
export function variableIn(name: string): string | undefined {
  const match = PLACEHOLDER.exec(name);

  return match ? variableName(match[1] ?? match[2] ?? '') : undefined;
}

export function missingVariable(name: string): SqlError {
  return new SqlError(
    'variable_name',
    `The variable ${name} has no value. Give it one with --var ${name}=VALUE.`,
  );
}

export function refuseVariables(...names: string[]): void {
  for (const name of names) {
    const variable = variableIn(name);
    if (variable !== undefined) throw missingVariable(variable);
  }
}
