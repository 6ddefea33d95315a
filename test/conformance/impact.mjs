// Asks an invented company what dropping a column breaks, and compares that with its known answer.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withLakemap } from './lakemap.mjs';
import { exactly } from './scores.mjs';

export function checkImpact(corpora) {
  return withLakemap({}, async (lakemap) => {
    const folder = join(dirname(lakemap.home), 'export');

    execFileSync('python3', [join(corpora, '../estates/make-retailer.py'), folder]);
    await lakemap('harvest', '--from', folder);

    const truth = JSON.parse(readFileSync(`${folder}.truth.json`)).drop_silver_orders_order_status;
    const { tables, consumers } = await lakemap(
      'impact',
      'prod.silver.orders',
      '--column',
      'order_status',
    );

    // The truth writes a consumer as "JOB 102" or by its id alone, and may put a remark after a table.
    const sure = [
      ...tables.filter(isSure).map(({ table }) => table),
      ...consumers.filter(isSure).flatMap(({ kind, id }) => [id, `${kind.toUpperCase()} ${id}`]),
    ];
    const countSure = (names) =>
      names.filter((name) => sure.includes(name.replace(/ \(.*/, ''))).length;

    return [
      exactly(
        'retailer: breaks that impact is sure of',
        countSure(truth.breaks),
        truth.breaks.length,
      ),
      exactly('retailer: unaffected that impact is sure of', countSure(truth.unaffected), 0),
    ];
  });
}

function isSure({ certainty }) {
  return certainty === 'sure';
}
