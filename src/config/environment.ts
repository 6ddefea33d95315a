export type Environment = Readonly<Record<string, string | undefined>>;

/** A variable that a config value needs is not set. */
export class UnsetVariable extends Error {}

const REFERENCE =
  /\\\$|\$\{([A-Za-z_]\w*)(?::?([-=+?])((?:[^{}]|\{[^{}]*\})*))?\}|\$([A-Za-z_]\w*)/g;
const LEADING_NAME = /^\$([A-Za-z_]\w*)/;

/**
 * Expands variables by DataHub's rules: shell-style in a value that holds `${...}`, and a bare
 * `$NAME` otherwise only at the start, so that a pattern such as `^a$` is left alone.
 */
export function expandVariables(text: string, env: Environment): string {
  const leading = LEADING_NAME.exec(text)?.[1];
  const startsWithSetName = leading !== undefined && env[leading] !== undefined;
  if (!/\$\{.+\}/s.test(text) && !startsWithSetName) return text;

  return text.replace(
    REFERENCE,
    (match, braced?: string, operator?: string, operand?: string, bare?: string) => {
      const name = braced ?? bare;

      return name === undefined ? match.slice(1) : substitute(name, operator, operand ?? '', env);
    },
  );
}

function substitute(
  name: string,
  operator: string | undefined,
  operand: string,
  env: Environment,
): string {
  const value = env[name];

  if (operator === '+') return value ? expandVariables(operand, env) : '';
  if (operator === '-' || operator === '=') return value || expandVariables(operand, env);
  if (operator === '?' && !value) {
    throw new UnsetVariable(`the variable ${name} is not set (${operand}). Set it.`);
  }
  if (value === undefined) {
    throw new UnsetVariable(
      `the variable ${name} is not set. Set it, or give a default: \${${name}:-default}.`,
    );
  }

  return value;
}
