import { z } from 'zod';
import { analyser } from '../../sql/analyser.js';
import {
  FAILURE_REASONS,
  type SqlDialect,
  type SqlFailure,
  type SqlRequest,
} from '../../sql/lineage.js';
import { type ScriptSummary, summarise } from '../../sql/summary.js';
import { parseJson } from '../../text/json.js';
import { counted } from '../../text/phrases.js';
import { EXIT, type ExitCode, type Invocation } from '../invocation.js';
import { type Presentation, printOne } from '../output/results.js';
import { readSqlFile } from '../sql-file.js';

export interface SqlLineageOptions {
  jsonl?: boolean;
  dialect: SqlDialect;
  catalog?: string;
  schema?: string;
  var?: ReadonlyMap<string, string>;
}

const entry = z.object({
  id: z.unknown().optional(),
  sql: z.string(),
  schema: z.record(z.string(), z.array(z.string())).nullish(),
});

const PRESENTATION: Presentation<ScriptSummary> = {
  headings: ['kind', 'from', 'to'],
  rows: ({ reads, writes, columns, unresolved }) => [
    ...reads.map((table) => ['reads', table, null]),
    ...writes.map((table) => ['writes', null, table]),
    ...columns.map(([from, to]) => ['column', from, to]),
    ...unresolved.map((column) => ['unresolved', null, column]),
  ],
};

export async function sqlLineage(
  cli: Invocation,
  file: string | undefined,
  { jsonl, dialect, catalog, schema, var: variables }: SqlLineageOptions,
): Promise<ExitCode> {
  const text = await readSqlFile(cli, file);
  const settings = { dialect, defaults: { catalog, schema }, variables };

  if (jsonl) return answerLines(cli, text, settings);

  const analysis = await analyser.lineage({ sql: text, ...settings });

  if ('failure' in analysis) {
    const { failure } = analysis;
    const hint = ` It was read as ${dialect}; --dialect names another.`;

    cli.remark(describe(failure) + (failure.reason === 'variable_name' ? '' : hint));

    return EXIT.failed;
  }

  await printOne(cli, summarise(analysis.result), PRESENTATION);

  return EXIT.complete;
}

async function answerLines(
  cli: Invocation,
  text: string,
  settings: Omit<SqlRequest, 'sql'>,
): Promise<ExitCode> {
  let refused = 0;

  for (const [index, line] of text.split(/\r\n|[\r\n]/).entries()) {
    if (line.trim() === '') continue;

    const answer = await answerLine(line, index + 1, settings);
    if (answer.error) refused += 1;

    await cli.print(`${JSON.stringify(answer)}\n`);
  }

  if (refused > 0)
    cli.remark(`Warning: ${counted(refused, 'line')} refused. Each has an "error" that says why.`);

  return EXIT.complete;
}

/** A bad line gets an answer like any other, so that the two files stay in step. */
async function answerLine(
  line: string,
  lineNumber: number,
  settings: Omit<SqlRequest, 'sql'>,
): Promise<ScriptSummary & { id: unknown; error?: string }> {
  const parsed = entry.safeParse(parseJson(line));

  if (!parsed.success) {
    const error = `Line ${lineNumber} is not JSON of the form {"id": 1, "sql": "…", "schema": {"table": ["column"]}}.`;

    return { id: null, ...summarise([]), error };
  }

  const { id = null, sql, schema } = parsed.data;
  const schemas = new Map(
    Object.entries(schema ?? {}).map(([table, columns]) => [table.toLowerCase(), columns]),
  );

  const analysis = await analyser.lineage({ sql, schemas, ...settings });

  return 'failure' in analysis
    ? { id, ...summarise([]), error: describe(analysis.failure) }
    : { id, ...summarise(analysis.result) };
}

function describe({ reason, message }: SqlFailure): string {
  return `The SQL is ${FAILURE_REASONS[reason]}. ${message}`;
}
