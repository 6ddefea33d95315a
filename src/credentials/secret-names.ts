export const MASK = '*****';

/** Every secret name contains one of these, so text without any can be skipped. */
export const SECRET_STEM =
  /pass|pw|secret|credential|token|key|salt|pepper|sig|authorization|user.?info|sas/i;

/** Matched against a name's words, in lower case with one space between them. */
const SECRET_WORDS = new RegExp(
  [
    'passw(or)?d|pass ?phrase|secret(?!ar)',
    String.raw`\b([a-z]*pwd|credentials?|[a-z]*token|user ?info|authorization)\b`,
    String.raw`\b(api|access|account|private|shared|master|signing|auth|client|license|storage|subscription|sas|ssh|aes|hmac|hash|encrypt(ion)?|decrypt(ion)?) ?key\b`,
    String.raw`\b((db|user|admin|root)?pass|pw|salt|pepper|sig|signature|sas)$`,
    'fs azure sas ',
  ].join('|'),
);

/** Names such as `token_type` and `password_changed_at` describe a secret without holding one. */
const DESCRIBES_A_SECRET =
  /\b(type|kind|status|state|count|length|size|limit|ttl|expiry|at|date|time|days|enabled|required|policy|provider|scope|endpoint|symbol|version)$/;

/** An empty value, a flag, or a reference to where the secret is stored. */
const NO_SECRET = /^(|true|false|yes|no|y|n|null|none|\$\{[^}]*\}|\{\{[^}]*\}\})$/i;

/** Whether the name of a setting or a column implies that its value is a credential. */
export function isSecretName(name: string): boolean {
  if (!SECRET_STEM.test(name)) return false;

  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ')
    .trim()
    .toLowerCase();

  return SECRET_WORDS.test(words) && !DESCRIBES_A_SECRET.test(words);
}

export function couldBeSecret(value: string): boolean {
  return !NO_SECRET.test(value);
}
