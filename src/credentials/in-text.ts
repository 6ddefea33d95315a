import { tokenise } from '../sql/tokens.js';
import { KEYED_FUNCTION, keyArguments } from './key-arguments.js';
import { couldBeSecret, isSecretName, MASK, SECRET_STEM } from './secret-names.js';

/** Credentials that can be recognised by their format alone. */
const TOKEN_SHAPES = new RegExp(
  [
    String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`, // AWS
    String.raw`\b(?:dapi|dose)[a-f0-9]{32}(?:-\d+)?`, // Databricks
    String.raw`\b(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20,}`, // GitHub, GitLab
    String.raw`\bxox[a-z]-[\w-]{10,}|(?<=hooks\.slack\.com/services/)[\w/]{20,}`, // Slack
    String.raw`\b[rs]k_(?:live|test)_[A-Za-z0-9]{16,}`, // Stripe
    String.raw`(?<![\w/-])sk-(?=[\w-]{0,40}[A-Z])[\w-]{20,}`, // OpenAI, Anthropic
    String.raw`\bAIza[\w-]{35}|\bya29\.[\w.-]{20,}`, // Google
    String.raw`(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}`, // Entra
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, // JSON web tokens
    String.raw`(?<=\bBearer )(?=\D{0,40}\d)[\w+/=.~-]{16,}`,
    String.raw`-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:(?!-----)[\w\s+/=\\:,-]){0,20000}(?:-----END [A-Z ]{0,40}-----)?`,
  ].join('|'),
  'g',
);

const USER = String.raw`[^\s:/@[]{0,200}:`;
const WITH_SLASH = String.raw`[^\s@"']{0,500}/[^\s/"']{0,500}(?=@)`;

/** Credentials in URLs. The first group of each pattern is kept, and the rest is masked. */
const IN_URLS = [
  // `host:port` looks like `user:password` if an `@` comes later. S3 URLs never have a port.
  String.raw`(://${USER})(?!\d{2,5}[;?]\w+=)[^\s/]{1,500}(?=@)`,
  String.raw`(://${USER})(?!\d{2,5}[/,;?])${WITH_SLASH}`,
  `(s3[an]?://${USER})${WITH_SLASH}`,
  String.raw`(:(?:thin|oci8?):[^\s/@:]{1,200}/)(?:"[^"]{1,500}"|[^\s@]{1,500}(?:@[^\s@/:]{1,500})*)(?=@)`,
  String.raw`([?&](?:key|code)=)[^\s&"']{16,}`,
].map((source) => new RegExp(source, 'gi'));

const QUOTE = String.raw`\\?["']`;
const GAP = String.raw`\s{0,40}`;

/** The ways in which a name is joined to its value. */
const CONNECTORS = [
  String.raw`(?:${QUOTE}\]?|: ?(?:str|String))?[ \t]{0,20}(?:=>|->|:=|==?)`, // a=x, o["a"] = x, a: str = x
  String.raw`(?:${QUOTE})?[ \t]{0,20}:(?=[\s"'\\])`, // "a": x
  String.raw`[ \t]{1,20}(?=["'])`, // a 'x'
  String.raw`(?<=--[\w-]{1,60})(?: |${QUOTE},)`, // --a x, "--a", "x"
  String.raw`(?<=\(${GAP}${QUOTE}[\w.-]{1,200})${QUOTE},(?=${GAP}(${QUOTE}).{1,500}?\2)(?!${GAP}${QUOTE}\w{1,40}${QUOTE}, ?${QUOTE})`, // f("a", "x")
];

/** Only a quoted value may start on the next line. */
const BEFORE_VALUE = String.raw`(?:${GAP}[bfr]?(?=${QUOTE})|[ \t]{0,20}(?:(?:bearer|basic|token) +)?)`;

const SETTING = new RegExp(
  String.raw`(?<![\w.-])([\w.-]+)(?![\w.-])(?:${CONNECTORS.join('|')})${BEFORE_VALUE}`,
  'gi',
);

/** A value is quoted, in braces, or bare. `&` ends a bare value only in a URL's query. */
const VALUE =
  /("""|'''|\\?["'])((?:[^\\]|\\.){0,5000}?)\1|(?:\$|\{)?\{[^}]{0,500}\}\}?|(?<=;\w{1,40}=)[^\s;"']+|["']?[^\s&;"']+/sy;

/** Recognises prose after a name, as in "token: the one that was issued". */
const SENTENCE = /\p{L}\p{Ll}*[,.]? +\p{L}/uy;

const KEYED_CALL = new RegExp(String.raw`\b(?:${KEYED_FUNCTION.source})\(${argumentsOf(6)}`, 'gi');

/** Every credential comes with this punctuation, or is itself a long number or a long word. */
const CREDENTIAL_SYNTAX = /[=:'"$]|--|\d{5}|[\w-]{15}/;

const CREDENTIAL_WORDS = new RegExp(
  [
    SECRET_STEM.source,
    '://|:thin:|:oci|code=|identified',
    'crypt|hmac|sha|md5|hash|digest|crc32|murmur3',
  ].join('|'),
  'i',
);

/** A cheap check that rules out most text, so that it need not be masked. */
export function mayHoldCredentials(text: string): boolean {
  return (
    CREDENTIAL_SYNTAX.test(text) &&
    (CREDENTIAL_WORDS.test(text) || text.search(TOKEN_SHAPES) !== -1)
  );
}

/** Masks the credentials in free-form text, such as comments, locations, properties and scripts. */
export function maskInText(text: string): string {
  if (!mayHoldCredentials(text)) return text;

  const withoutPasswords = IN_URLS.reduce((rest, url) => rest.replace(url, `$1${MASK}`), text);

  return maskSettings(withoutPasswords.replace(TOKEN_SHAPES, MASK)).replace(KEYED_CALL, maskKeys);
}

function maskSettings(text: string): string {
  // Leave partition folders alone: masking `…/token=ETH` and `…/token=BTC` would give two tables
  // the same location. A JDBC URL has no partitions.
  const mayHavePartitions = !text.includes('jdbc:');

  let masked = '';
  let done = 0;

  for (const { 0: setting, 1: name = '', index } of text.matchAll(SETTING)) {
    if (index < done || !isSecretName(name) || (mayHavePartitions && text[index - 1] === '/'))
      continue;

    const start = index + setting.length;
    const [value = '', quote = '', inside = value] = matchAt(VALUE, text, start) ?? [];
    const isSentence = /: +$/.test(setting) && matchAt(SENTENCE, text, start) !== null;
    if (isSentence || !couldBeSecret(inside)) continue;

    masked += text.slice(done, start) + quote + MASK + quote;
    done = start + value.length;
  }

  return masked + text.slice(done);
}

function maskKeys(call: string): string {
  const tokens = tokenise(call, 'databricks', 'keep comments');
  const keys = keyArguments(tokens);

  return tokens.map((token) => token.space + (keys.has(token) ? `'${MASK}'` : token.text)).join('');
}

/** A pattern for a call's arguments. It cannot fail to match, so it never backtracks. */
function argumentsOf(depth: number): string {
  const nested = depth > 0 ? String.raw`|\(${argumentsOf(depth - 1)}` : '';

  return String.raw`(?:[^()'"]+|'[^']*'?|"[^"]*"?${nested}){0,200}\)?`;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;

  return pattern.exec(text);
}
