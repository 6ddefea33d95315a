import { once } from 'node:events';
import { createServer } from 'node:http';
import { withGrants } from './access.js';
import { DAY, estateOf, RECENTLY } from './estates.js';
import { onFinished } from './lifetime.js';

export const STAFF = 'co.hr.staff';
export const STAFF_COLUMNS = ['id bigint', 'email string', 'salary double', 'desk string'];
export const [ANN, BO, CY] = ['ann', 'bo', 'cy'].map((name) => `${name}@example.com`);

export const ago = (days) => RECENTLY - days * DAY;

/** Only Ann can read `co.hr`. Bo and Cy can also read `co.lab`, and everyone `co.open`. */
export function peopleEstate({ staff = STAFF_COLUMNS, analysts = [ANN, BO, CY] } = {}) {
  return withGrants(estateOf())
    .table(STAFF, staff, { alteredAt: ago(400) })
    .event(STAFF, null)
    .add('views')
    .add('column_lineage')
    .add('query_history')
    .add('column_masks')
    .add('row_filters')
    .tag(`${STAFF}.email`, 'class.email_address')
    .tag(`${STAFF}.salary`, 'pii', 'pay')
    .group('hr', ANN)
    .group('analysts', ...analysts)
    .group('auditors', 'dee@example.com')
    .grant('co', 'account users', 'USE_CATALOG')
    .grant('co.hr', 'hr', 'USE_SCHEMA', 'SELECT')
    .grant('co.lab', 'analysts', 'USE_SCHEMA', 'SELECT')
    .grant('co.audit', 'auditors', 'USE_SCHEMA', 'SELECT')
    .grant('co.open', 'account users', 'USE_SCHEMA', 'SELECT');
}

/** Adds a table of string columns, and a write that fills it. Each mapping is "source>target". */
export function fill(estate, source, target, mappings, { extra = [], days = [2], ...event } = {}) {
  const columns = mappings.map((each) => each.split('>'));
  const names = new Set([...columns.map(([, name]) => name), ...extra]);

  estate.table(
    target,
    [...names].map((name) => `${name} string`),
    { alteredAt: ago(300) },
  );

  for (const day of days)
    estate.event(source, target, { at: ago(day), by: ['JOB', target], columns, ...event });

  return estate;
}

/** Each row as "table.column", with its treatment and "possible" where they apply. */
export async function exposed(project, ...args) {
  const { columns } = await project.json('exposure', ...args);

  return columns.map(({ table, column, treatment, certainty }) =>
    [`${table}.${column}`, treatment, certainty === 'possible' && certainty]
      .filter(Boolean)
      .join(' '),
  );
}

/** A webhook that keeps what it is sent, and answers with `status`. */
export async function startWebhook() {
  const webhook = { status: 200, bodies: [], sizes: [] };

  const server = createServer(async (request, response) => {
    const bytes = Buffer.concat(await request.toArray());

    if (webhook.status === 200) {
      webhook.bodies.push(JSON.parse(bytes));
      webhook.sizes.push(bytes.length);
    }

    response.writeHead(webhook.status).end();
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  onFinished(() => server.close());

  return Object.assign(webhook, { url: `http://127.0.0.1:${server.address().port}/hook-marker` });
}
