import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hiveFields } from '../../dist/src/publish/datahub/field-paths.js';
import { exactly } from './scores.mjs';

/** The schema fields that DataHub's own code made of some Hive types. */
export function checkFieldPaths(corpora) {
  const file = join(corpora, 'datahub', 'vectors', 'field-paths.json');
  const vectors = JSON.parse(readFileSync(file, 'utf8'));

  const alike = vectors.filter(({ column, hiveType, defaultNullable, fields }) =>
    isDeepStrictEqual(
      hiveFields({ name: column, type: hiveType, isNullable: defaultNullable }),
      fields,
    ),
  );

  return [exactly('datahub: schema fields of Hive types', alike.length, vectors.length)];
}
