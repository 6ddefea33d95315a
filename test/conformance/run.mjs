// Scores the built product against corpora with known answers: npm run conformance -- DIR
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkChanges } from './changes.mjs';
import { checkCleanup } from './cleanup.mjs';
import { checkDataHubCases } from './datahub-cases.mjs';
import { checkDataHubModel } from './datahub-model.mjs';
import { checkDuplicates } from './duplicates.mjs';
import { checkFieldPaths } from './field-paths.mjs';
import { checkImpact } from './impact.mjs';
import { checkLeaks } from './leaks.mjs';
import { checkMetricViews } from './metric-views.mjs';
import { checkOpenLineage } from './openlineage.mjs';
import { checkOpenMetadata } from './openmetadata.mjs';
import { checkRecipeVectors } from './recipe-vectors.mjs';
import { printScores } from './scores.mjs';
import { checkSql } from './sql.mjs';

const [, , written] = process.argv;
const corpora = written && resolve(process.env.INIT_CWD ?? '.', written);

if (!corpora || !existsSync(corpora)) {
  console.error('Name the folder of corpora: npm run conformance -- DIR');
  process.exit(2);
}

const scores = [
  ...(await checkDuplicates(corpora)),
  ...checkRecipeVectors(corpora),
  ...checkFieldPaths(corpora),
  ...(await checkDataHubCases(corpora)),
  ...(await checkDataHubModel(corpora)),
  ...(await checkSql(corpora)),
  ...(await checkMetricViews(corpora)),
  ...(await checkOpenLineage(corpora)),
  ...(await checkOpenMetadata(corpora)),
  ...(await checkLeaks(corpora)),
  ...(await checkImpact(corpora)),
  ...(await checkCleanup(corpora)),
  ...(await checkChanges(corpora)),
];

printScores(scores);
