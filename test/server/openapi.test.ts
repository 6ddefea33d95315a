import { expect, test } from 'vitest';
import { z } from 'zod';
import { sampleLakehouse } from '../../src/demo/sample-estate.js';
import { RECENTLY } from '../support/estates.js';
import { forFile } from '../support/lifetime.js';
import { seeded } from '../support/project.js';
import { until } from '../support/scratch.js';
import { serveWeb } from '../support/web.js';

const [A, B] = ['school.gold.dim_students', 'school.team_reporting.pupils'];

const VALUES = {
  ...{ name: A, a: A, b: B, key: `${A},${B}`, id: 1 },
  ...{ catalog: 'school', schema: 'gold', table: 'dim_students' },
  ...{ cat1: 'school', s1: 'gold', t1: 'dim_students' },
  ...{ cat2: 'school', s2: 'team_reporting', t2: 'pupils' },
  ...{ q: 'student', direction: 'upstream', column: 'first_name', owner: 'reporting_team' },
  principal: 'reporting_team',
};

const BODY = { group_key: VALUES.key, rationale: 'Fine', tables: [B], decision: 'asked' };

const VALUES_BY_PATH = { '/lineage/consumer': { id: 'weekly-reports' } };

/** These need a warehouse or Temporal. */
const NOT_ASKED = /sample|scan-all|detect$|^POST \/verify/;

const demo = forFile(async () => {
  const web = await serveWeb((await seeded(sampleLakehouse(RECENTLY))).project);
  await until('columns are indexed', async () => (await web.get('/search?q=x')).columns);

  const { paths, components } = await web.get('/openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [], responses }]) => ({
      path,
      method: method.toUpperCase(),
      parameters,
      schema: responses[200].content['application/json'].schema,
    })),
  );

  return { web, routes, schemas: components.schemas };
});

/** A parser that also refuses every field which the document does not name. */
function strictParser(schema) {
  const text = JSON.stringify({ ...schema, $defs: demo.schemas });

  return z.fromJSONSchema(
    JSON.parse(text.replaceAll('#/components/schemas/', '#/$defs/'), (_, value) =>
      value?.required && value.properties ? { additionalProperties: false, ...value } : value,
    ),
  );
}

function looseParts(schema, path) {
  const {
    $ref,
    type,
    enum: values,
    anyOf,
    oneOf,
    items,
    prefixItems,
    properties,
    additionalProperties,
  } = schema;
  const parts = [
    anyOf,
    oneOf,
    items,
    prefixItems,
    additionalProperties,
    Object.values(properties ?? {}),
  ]
    .flat()
    .filter(Boolean);

  const isLoose = /object|array/.test(type)
    ? parts.length === 0
    : !($ref || type || values || parts.length > 0);

  return isLoose
    ? [`${path}: ${JSON.stringify(schema)}`]
    : parts.flatMap((part) => looseParts(part, path));
}

test('every route has its whole answer described', () => {
  const all = [
    ...demo.routes.map(({ path, schema }) => [path, schema]),
    ...Object.entries(demo.schemas),
  ];

  expect(new Set(Object.values(demo.schemas).map(({ type }) => type))).toEqual(new Set(['object']));
  expect(demo.routes.length).toBeGreaterThan(40);
  expect(all.flatMap(([path, schema]) => looseParts(schema, path))).toEqual([]);
});

test('every route answers exactly as the OpenAPI document says', async () => {
  for (const { path, method, parameters, schema } of demo.routes) {
    if (NOT_ASKED.test(`${method} ${path}`)) continue;

    const required = parameters.filter((each) => each.required && each.in === 'query');
    const values = { ...VALUES, ...VALUES_BY_PATH[path] };
    const query = new URLSearchParams(required.map(({ name }) => [name, values[name]]));
    const url = `/api${path.replace(/\{(\w+)\}/g, (_, name) => VALUES[name])}?${query}`;
    const body = method === 'POST' ? BODY : undefined;

    const answer = await demo.web.send(method, url, { body });

    expect.soft(answer.status, url).toBe(200);
    expect.soft(strictParser(schema).safeParse(answer.body).error?.issues, url).toBeUndefined();
  }
});

test('every kind of table is described, and a field that is not is noticed', async () => {
  const parser = strictParser({ $ref: '#/components/schemas/Table' });

  for (const { full_name } of (await demo.web.get('/tables')).items) {
    const table = await demo.web.get(`/table?name=${encodeURIComponent(full_name)}`);

    expect.soft(parser.safeParse(table).error?.issues, full_name).toBeUndefined();
    expect(parser.safeParse({ ...table, access: { ...table.access, more: 1 } }).success).toBe(
      false,
    );
  }
});
