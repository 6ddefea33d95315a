// Harvests an invented company with default settings, and looks for its secrets wherever they could land.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withLakemap } from './lakemap.mjs';
import { exactly } from './scores.mjs';
import { importSupport } from './support.mjs';

export async function checkLeaks(corpora) {
  const { FakeOpenMetadata } = await importSupport('fake-openmetadata.ts');
  const server = await FakeOpenMetadata.listen();

  try {
    return await withLakemap({}, async (lakemap) => {
      const at = (name) => join(dirname(lakemap.home), name);
      const sinks = [
        { type: 'file', config: { filename: 'datahub.json' } },
        { type: 'openlineage', config: { filename: 'openlineage.jsonl' } },
        server.sink(),
      ];

      execFileSync('python3', [join(corpora, '../estates/make-retailer.py'), at('export')]);
      writeFileSync(
        at('lakemap.yml'),
        JSON.stringify({ sources: [{ type: 'export', config: { path: 'export' } }], sinks }),
      );
      await lakemap('harvest');

      const secrets = Object.values(JSON.parse(readFileSync(at('export.truth.json'))).secrets);
      const countIn = (bytes) => secrets.filter((secret) => bytes.includes(secret)).length;

      const places = {
        'the home': bytesUnder(lakemap.home),
        DataHub: readFileSync(at('datahub.json')),
        OpenLineage: readFileSync(at('openlineage.jsonl')),
        OpenMetadata: JSON.stringify(server.calls),
      };

      return [
        exactly(
          'retailer: secrets in its export',
          countIn(bytesUnder(at('export'))),
          secrets.length,
        ),
        ...Object.entries(places).flatMap(([place, bytes]) => [
          exactly(`retailer: ${place} has its SQL`, bytes.includes('aes_encrypt(ssn'), true),
          exactly(`retailer: secrets in ${place}`, countIn(bytes), 0),
        ]),
      ];
    });
  } finally {
    server.close();
  }
}

function bytesUnder(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));

  return Buffer.concat(
    paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path)),
  );
}
