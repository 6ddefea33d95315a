/** DataHub's AllowDenyPattern. */
export interface AllowDeny {
  allow: string[];
  deny: string[];
  ignoreCase: boolean;
}

/** `unlisted` matches no allow pattern, whereas `denied` matches a deny pattern. */
export type PatternVerdict = 'admitted' | 'unlisted' | 'denied';

export const ALLOW_ALL: AllowDeny = { allow: ['.*'], deny: [], ignoreCase: true };

/** Deny wins, an empty allow list admits nothing, and a pattern is anchored at the start only. */
export function compileAllowDeny(pattern: AllowDeny): (value: string) => PatternVerdict {
  const allow = pattern.allow.map((text) => compilePattern(text, pattern.ignoreCase));
  const deny = pattern.deny.map((text) => compilePattern(text, pattern.ignoreCase));

  return (value) => {
    if (deny.some((expression) => expression.test(value))) return 'denied';

    return allow.some((expression) => expression.test(value)) ? 'admitted' : 'unlisted';
  };
}

/** Translates Python's regex syntax, in which DataHub recipes are written. Throws if it is invalid. */
export function compilePattern(text: string, ignoreCase: boolean): RegExp {
  const [inline = '', inlineFlags = ''] = /^\(\?([ims]+)\)/.exec(text) ?? [];
  const flags = new Set(inlineFlags + (ignoreCase ? 'i' : ''));

  const body = text
    .slice(inline.length)
    .replace(/\\./gs, (escaped) => PYTHON_ESCAPES.get(escaped) ?? escaped)
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>');

  // Compile it alone first, since the wrapping group would hide an error such as `a)(b`.
  const { source } = new RegExp(body);

  return new RegExp(`^(?:${source})`, [...flags].join(''));
}

const PYTHON_ESCAPES = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
]);
