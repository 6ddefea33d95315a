import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expandVariables, UnsetVariable } from '../../dist/src/config/environment.js';
import { ALLOW_ALL, compileAllowDeny } from '../../dist/src/model/patterns.js';
import { normalisedSql, queryUrn } from '../../dist/src/publish/datahub/queries.js';
import { exactly } from './scores.mjs';

/** What DataHub's own code made of some patterns, variables and statements. */
export function checkRecipeVectors(corpora) {
  const read = (name) =>
    JSON.parse(readFileSync(join(corpora, 'datahub', 'vectors', name), 'utf8'));

  const patterns = read('allow-deny.json');
  const statements = read('query-fingerprints.json');
  const { env, cases } = read('env-expansion.json');

  const isAllowed = ({ pattern, value }) =>
    compileAllowDeny({ ...ALLOW_ALL, ...pattern })(value) === 'admitted';

  const expandsAlike = ({ text, result, error }) => {
    try {
      return expandVariables(text, env) === result;
    } catch (thrown) {
      return error !== undefined && thrown instanceof UnsetVariable;
    }
  };

  const hasSameId = ({ sql, secondaryId, normalized, sha256 }) =>
    normalisedSql(sql) === normalized && queryUrn(sql, secondaryId) === `urn:li:query:${sha256}`;

  const manual = ['config', 'sinks']
    .map((page) =>
      readFileSync(new URL(`../../docs/reference/${page}.md`, import.meta.url), 'utf8'),
    )
    .join('');
  const keys = ['pipeline', 'unity-catalog', 'glue', 'datahub-rest', 'file-sink'].flatMap((name) =>
    Object.keys(read(`../schemas/recipe.${name}.schema.json`).properties),
  );
  const unlisted = keys.filter((key) => !manual.includes(`\`${key}\``));
  if (unlisted.length > 0) console.error(`The manual lacks: ${unlisted.join(', ')}`);

  return [
    exactly('datahub: recipe keys in the manual', keys.length - unlisted.length, keys.length),
    exactly('datahub: query ids', statements.filter(hasSameId).length, statements.length),
    exactly(
      'config: patterns as in DataHub',
      patterns.filter((row) => isAllowed(row) === row.allowed).length,
      patterns.length,
    ),
    exactly('config: variables as in DataHub', cases.filter(expandsAlike).length, cases.length),
  ];
}
