// Runs one of DataHub's recipes, through the CLI, over the replies that were recorded for it.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withLakemap } from './lakemap.mjs';
import { replayAws } from './replay-aws.mjs';
import { replayDataHub } from './replay-datahub.mjs';
import { replayWarehouse } from './replay-warehouse.mjs';
import { replayWorkspace } from './replay-workspace.mjs';

const CLOCK = new URL('./shifted-clock.mjs', import.meta.url);

/** What a `file` sink holds afterwards, in the form of a case's expected.json. */
export async function publishCase(recipe, input) {
  const { config } = recipe.source;
  const service = await serviceFor(recipe.source, input);
  const datahub = input.datahub && (await replayDataHub(input.datahub.aspects));

  const env = {
    NODE_OPTIONS: `--import=${CLOCK}`,
    CONFORMANCE_CLOCK_SHIFT: String(Date.parse(input.now) - Date.now()),
    ...service.env,
  };

  try {
    return await withLakemap(env, async (lakemap) => {
      const [file, filename] = ['recipe.json', 'out.json'].map((name) =>
        join(dirname(lakemap.home), name),
      );

      // DataHub sends statements with their literals.
      const keys = { ...config, ...service.keys, mask_sql_literals: false };
      const source = { ...recipe.source, config: keys };

      writeFileSync(
        file,
        JSON.stringify({
          ...recipe,
          source,
          datahub_api: datahub?.keys,
          sink: { type: 'file', config: { filename } },
        }),
      );

      for (const run of [input.previousRun, input].filter(Boolean)) {
        service.entries = run.aws;
        await lakemap('harvest', '-c', file);
      }

      const written = readFileSync(filename, 'utf8');
      const url = service.keys?.workspace_url;

      return JSON.parse(url ? written.replaceAll(url, config.workspace_url) : written).map(
        ({ aspect, systemMetadata: _, ...address }) => ({ ...address, aspect: aspect.json }),
      );
    });
  } finally {
    service.close();
    datahub?.close();
  }
}

async function serviceFor({ type, config }, input) {
  if (type !== 'glue')
    return config.warehouse_id ? replayWarehouse(input) : replayWorkspace(input.rest);

  const aws = await replayAws();

  return Object.assign(aws, {
    env: { AWS_ENDPOINT_URL: aws.url, AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' },
  });
}
