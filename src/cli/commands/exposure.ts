import { EXPOSURE_GRID, taggingSql } from '../../features/exposure/exposure-files.js';
import { reportExposure } from '../../features/exposure/exposure-report.js';
import { LakemapError } from '../../model/errors.js';
import { exposureText } from '../output/exposure-text.js';
import { printWithList } from '../output/results.js';
import { bullets } from '../output/text-table.js';
import type { Reading } from '../reading.js';

export async function exposure(
  { cli, view, settings }: Reading,
  { all = false }: { all?: boolean },
): Promise<void> {
  const { format } = cli.options;

  // An empty list must not read as an all-clear.
  if (view.run === 0) throw new LakemapError('usage', 'There is no map to ask.');

  const report = await reportExposure(view, settings.sensitive_tags, { all });

  await (format === 'sql'
    ? cli.print(taggingSql(report))
    : printWithList(cli, report, 'columns', EXPOSURE_GRID, (width) =>
        exposureText(report, all, width),
      ));

  // These formats have no place for the blind spots, and the list must not be read without them.
  if (format === 'csv' || format === 'sql')
    cli.remark(`Not seen\n${bullets(report.blind_spots).trimEnd()}`);
}
