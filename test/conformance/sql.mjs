import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLakemap } from './lakemap.mjs';
import { atLeast } from './scores.mjs';

/** Scores `lakemap sql lineage` by the rules of the corpus's SOURCES.md. */
export async function checkSql(corpora) {
  const scores = [];

  for (const name of ['dev', 'probes']) {
    const file = join(corpora, 'sql', `${name}.jsonl`);
    const answers = await withLakemap({}, (lakemap) =>
      lakemap.text('sql', 'lineage', '--jsonl', file),
    );

    const given = fromLines(answers);
    const pairs = fromLines(readFileSync(file, 'utf8')).map((wanted, index) => [
      wanted,
      given[index],
    ]);

    scores.push(
      atLeast(`sql ${name}: right tables`, shareAlike(pairs, tablesOf), 0.99),
      atLeast(
        `sql ${name}: right columns`,
        shareAlike(
          pairs.filter(([{ columns }]) => columns),
          columnsOf,
        ),
        0.99,
      ),
    );
  }

  return scores;
}

function fromLines(text) {
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function shareAlike(pairs, factsOf) {
  const asSet = (answer) => JSON.stringify([...new Set(factsOf(answer))].sort());

  return (
    pairs.filter(([wanted, given]) => !given.error && asSet(wanted) === asSet(given)).length /
    pairs.length
  );
}

function tablesOf({ reads, writes }) {
  return [
    ...writes.map((table) => `writes ${table}`),
    ...reads.filter((table) => !writes.includes(table)),
  ];
}

function columnsOf({ columns }) {
  return columns
    .filter(([from]) => !from.endsWith('.*') && !from.startsWith('?.'))
    .map((pair) => pair.join(' '));
}
