// The pages of the reference that follow from the command line and the schemas.

import { createProgram } from '../../src/cli/program.js';
import { DUMP_TABLES } from '../../src/dump/write-dump.js';
import { PrincipalReport } from '../../src/features/access/principal-report.js';
import { DiffReport } from '../../src/features/changes/diff-report.js';
import { CleanupPlan } from '../../src/features/cleanup/plan.js';
import { Decision } from '../../src/features/decisions/decisions-report.js';
import { Comparison } from '../../src/features/duplicates/compare/compare-report.js';
import { ExposureReport } from '../../src/features/exposure/exposure-report.js';
import { ImpactReport } from '../../src/features/impact/impact-report.js';
import { TableMatch } from '../../src/features/inventory/search/find-tables.js';
import { TableReport } from '../../src/features/inventory/table-report.js';
import { EdgeEntry } from '../../src/features/lineage/edge-report.js';
import { RunReport } from '../../src/features/runs/run-report.js';
import { UnusedReport } from '../../src/features/usage/unused-report.js';
import { QueryReport } from '../../src/features/usage/usage-report.js';
import { TOOLS } from '../../src/mcp/mcp-server.js';
import { ReviewedGroup } from '../../src/model/duplicates.js';
import { createApi } from '../../src/server/app.js';

const NOTICE = '<!-- Written by `npm run docs`. -->';

const JSON_OF = {
  tables: TableMatch.array(),
  show: TableReport,
  lineage: EdgeEntry.array(),
  impact: ImpactReport,
  exposure: ExposureReport,
  access: PrincipalReport,
  unused: UnusedReport,
  queries: QueryReport.array(),
  runs: RunReport.array(),
  diff: DiffReport,
  duplicates: ReviewedGroup.array(),
  compare: Comparison,
  cleanup: CleanupPlan,
  decide: Decision.array(),
};

const shapeOf = ({ element, shape }) =>
  element ? `[${shapeOf(element)}]` : `{${Object.keys(shape).join(', ')}}`;

const code = (text) => `\`${text}\``;

export function commandsPage() {
  const action = () => async () => {};
  const program = createProgram(process, { perform: action, read: action });
  const commands = program.commands.flatMap((each) =>
    each.commands.length > 0 ? each.commands : each,
  );

  const describe = (command) => {
    const path = command.parent === program ? [] : [command.parent.name()];
    const operands = command.registeredArguments.map((each) => {
      const operand = each.name().toUpperCase() + (each.variadic ? '…' : '');

      return each.required ? operand : `[${operand}]`;
    });
    const name = [...path, command.name()].join(' ');
    const flags = command.options.map(
      (option) => `  - ${code(option.flags)}: ${option.description}\n`,
    );
    const json = JSON_OF[name] ? ` JSON: ${code(shapeOf(JSON_OF[name]))}.` : '';

    return `- **${code([name, ...operands].join(' '))}**: ${command.description()}.${json}\n${flags.join('')}`;
  };

  return `# Commands

${NOTICE}

Results go to stdout, and all else to stderr. The commands that read the map need no Temporal or credential. They need the config only to find a \`store\` in PostgreSQL. \`/api/openapi.json\` describes the
fields of their JSON. In CSV, a cell that a spreadsheet would run gets a leading \`'\`.

${program.options.map(({ flags, description }) => `- ${code(flags)}: ${description}\n`).join('')}
Exit codes: 0 complete, 1 failed, 2 bad usage or config, 3 partial or a sink failed, 4 skipped since another run is live, 5 a breaking change.

${commands.map(describe).join('')}`;
}

export function schemasPage() {
  const routes = createApi({}).hono.openAPIRegistry.definitions.flatMap(({ route }) => route ?? []);

  const describeRoute = ({ method, path, request, summary }) => {
    const names = Object.keys(request.query?.shape ?? {}).filter(
      (name) => !['offset', 'limit'].includes(name),
    );

    const route = `${method === 'get' ? '' : `${method.toUpperCase()} `}${path}${names.length > 0 ? `?${names.join('&')}` : ''}`;

    return `- ${code(route)}: ${summary}\n`;
  };

  const describeTool = ([name, { input }]) =>
    `- ${code(`${name}(${Object.keys(input).join(', ')})`)}\n`;

  const describeTable = ([name, { description, columns }]) => {
    const listed = Object.entries(columns).map(
      ([column, [, note]]) => code(column) + (note ? ` (${note})` : ''),
    );

    return `- **${name}**. ${description}: ${listed.join(', ')}.\n`;
  };

  return `# Routes, tools and Parquet tables

${NOTICE}

## HTTP routes

Under \`/api\`, by [these rules](api.md#http).

${routes.map(describeRoute).join('')}
## MCP tools

Each also takes \`offset\` and \`limit\`, by [these rules](api.md#mcp).

${Object.entries(TOOLS).map(describeTool).join('')}
## Parquet tables

What one row of each file of \`lakemap dump\` holds. Times are in UTC.

${Object.entries(DUMP_TABLES).map(describeTable).join('')}`;
}
