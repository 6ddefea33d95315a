// Checks URNs against DataHub's own, and all that is published for the demo estate against its model.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { sampleLakehouse } from '../../dist/src/demo/sample-estate.js';
import { locationUrn } from '../../dist/src/publish/datahub/naming.js';
import * as urns from '../../dist/src/publish/datahub/urns.js';
import { withLakemap } from './lakemap.mjs';
import { atLeast, exactly } from './scores.mjs';

export async function checkDataHubModel(corpora) {
  const read = (...path) => JSON.parse(readFileSync(join(corpora, 'datahub', ...path), 'utf8'));

  const pairs = urnPairs(read('vectors', 'urns.json'));
  const wrong = pairs.filter(([found, wanted]) => found !== wanted);

  const validate = new Ajv({ strict: false }).compile(read('schemas', 'aspects.schema.json'));
  const { entities } = read('schemas', 'entity-registry.json');
  const proposals = await publishDemo();

  const faults = proposals.flatMap(({ entityType, entityUrn, aspectName, aspect }) => {
    const { keyAspect, aspects = [] } = entities[entityType] ?? {};

    const problems = [
      !entityUrn.startsWith(`urn:li:${entityType}:`) && `is no ${entityType}`,
      ![keyAspect, ...aspects].includes(aspectName) && 'does not take it',
      !validate({ [aspectName]: aspect.json }) && JSON.stringify(validate.errors),
    ];

    return problems.filter(Boolean).map((problem) => `${entityUrn} ${aspectName}: ${problem}`);
  });

  for (const [found, wanted] of wrong) console.error(`${found} should be ${wanted}`);
  for (const fault of faults) console.error(fault);

  const kinds = new Set(proposals.map(({ aspectName }) => aspectName));

  return [
    exactly(`DataHub: wrong URNs, of ${pairs.length}`, wrong.length, 0),
    atLeast('DataHub: kinds of aspect for the demo', kinds.size, 24),
    exactly(`DataHub: model violations in ${proposals.length} proposals`, faults.length, 0),
  ];
}

/** Notebooks are not published. DataHub leaves a comma in an S3 URN, which its server then refuses. */
function urnPairs({ dataset, s3, schemaField, tag, corpuser, container }) {
  const containerKey = ({ env, ...key }) =>
    key.platform === 'glue' ? { instance: env, ...key } : key;

  return [
    ...dataset.map((each) => [
      urns.datasetUrn({ ...each, instance: each.platformInstance }),
      each.urn,
    ]),
    ...s3
      .filter(({ removeExtension }) => !removeExtension)
      .map(({ uri, env, urn }) => [locationUrn(uri, { env }).replaceAll('%2C', ','), urn]),
    ...schemaField.map(({ parent, fieldPath, urn }) => [urns.fieldUrn(parent, fieldPath), urn]),
    ...tag.map(({ name, urn }) => [urns.tagUrn(name), urn]),
    ...corpuser.map(({ name, urn }) => [urns.userUrn(name), urn]),
    ...container.map(({ key, urn }) => [urns.containerUrn(containerKey(key)), urn]),
  ];
}

function publishDemo() {
  return withLakemap({}, async (lakemap) => {
    const folder = dirname(lakemap.home);
    const keys = { publish_duplicates: true, emit_storage_lineage: true, domain: { all: {} } };
    const config = {
      sources: [{ type: 'export', config: { path: 'export', ...keys } }],
      sinks: [{ type: 'file', config: { filename: 'proposals.json' } }],
    };

    sampleLakehouse(Date.now()).write(join(folder, 'export'));
    writeFileSync(join(folder, 'lakemap.yml'), JSON.stringify(config));
    await lakemap('harvest');

    return JSON.parse(readFileSync(join(folder, 'proposals.json'), 'utf8'));
  });
}
