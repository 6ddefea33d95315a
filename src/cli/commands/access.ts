import { PRINCIPAL_GRID, reportPrincipal } from '../../features/access/principal-report.js';
import { LakemapError } from '../../model/errors.js';
import { principalText } from '../output/principal-text.js';
import { printWithList } from '../output/results.js';
import type { Reading } from '../reading.js';

export async function access({ cli, view }: Reading, typed: string): Promise<void> {
  if (view.run === 0) throw new LakemapError('usage', 'There is no map to ask.');

  const report = await reportPrincipal(view, typed);

  await printWithList(cli, report, 'tables', PRINCIPAL_GRID, (width) =>
    principalText(report, width),
  );
  if (cli.options.format === 'csv')
    for (const caveat of report.caveats) cli.remark(`Warning: ${caveat}`);
}
