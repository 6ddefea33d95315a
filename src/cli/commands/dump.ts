import { writeDump } from '../../dump/write-dump.js';
import { LakemapError } from '../../model/errors.js';
import { FEATURES } from '../../model/features.js';
import { fieldGrid } from '../../text/grid.js';
import { interruptibly } from '../interruption.js';
import { printList } from '../output/results.js';
import { type Reading, remarkOnGaps } from '../reading.js';

export async function dump({ cli, view, settings }: Reading, folder: string): Promise<void> {
  // Empty files would replace those of a good dump.
  if (view.run === 0) throw new LakemapError('usage', 'There is no map, so nothing was written.');

  const files = await interruptibly((interrupted) => {
    const stop = new AbortController();
    void interrupted.then(() =>
      stop.abort(new LakemapError('transient', `Interrupted. ${folder} is as it was.`)),
    );

    return writeDump(view, settings, folder, stop.signal);
  });

  await printList(
    cli,
    [files],
    fieldGrid(['file', 'rows'], (file) => [file]),
  );
  await remarkOnGaps(cli, view, FEATURES);
}
