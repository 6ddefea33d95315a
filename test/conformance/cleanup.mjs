// Scores the clean-up plan on invented companies, whose tables are labelled with what each really is.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withLakemap } from './lakemap.mjs';
import { atLeast, exactly } from './scores.mjs';

export async function checkCleanup(corpora) {
  const shippingLine = ['node', fileURLToPath(new URL('make-shipping-line.mjs', import.meta.url))];
  const retailer = ['python3', join(corpora, '../estates/make-retailer.py')];

  return [
    ...(await checkCompany('retailer', retailer, { listed: 0.95, offered: 0.75, keepers: 0.95 })),
    ...(await checkCompany('shipping line', shippingLine, {
      listed: 0.85,
      offered: 0.7,
      keepers: 0.9,
    })),
  ];
}

function checkCompany(name, [program, script], floors) {
  return withLakemap({}, async (lakemap) => {
    const folder = join(dirname(lakemap.home), 'export');

    execFileSync(program, [script, folder]);
    await lakemap('harvest', '--from', folder);

    const truth = JSON.parse(readFileSync(`${folder}.truth.json`)).tables;
    const { unsafe, listed, offered, keepers } = scorePlan(await lakemap('cleanup'), truth);

    return [
      exactly(`${name}: tables that must stay, offered`, unsafe, 0),
      atLeast(`${name}: copies listed`, listed, floors.listed),
      atLeast(`${name}: unread Unity copies offered`, offered, floors.offered),
      atLeast(`${name}: keepers right`, keepers, floors.keepers),
    ];
  });
}

/** Everything but a copy must stay. The retailer's truth counts being copied as a read, and the plan does not. */
function scorePlan(plan, truth) {
  const entries = new Map(plan.copies.map((entry) => [entry.table, entry]));
  const isOffered = (table) => entries.get(table)?.verdict === 'no use seen';
  const share = (tables, test) => tables.filter(test).length / tables.length;

  const copies = Object.keys(truth).filter((table) => truth[table].cls === 'copy');
  const unread = copies.filter((table) => !truth[table].read_in_90d);
  const listed = copies.filter((table) => entries.has(table));

  return {
    unsafe: [...entries.keys()].filter((table) => isOffered(table) && !copies.includes(table))
      .length,
    listed: listed.length / copies.length,
    offered: share(
      unread.filter((table) => !table.startsWith('glue:')),
      isOffered,
    ),
    keepers: share(listed, (table) => entries.get(table).keeper === truth[table].keeper),
  };
}
