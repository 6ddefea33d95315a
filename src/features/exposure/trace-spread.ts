import { commitOnce, isPassDone } from '../../engine/checkpoint-loop.js';
import { readSettings } from '../../engine/run-settings.js';
import type { Step } from '../../engine/step.js';
import { fullName } from '../../model/names.js';
import type { View } from '../../store/schema.js';
import { takeTurn } from '../../store/take-turn.js';
import { digest } from '../../text/digest.js';
import { AudienceReader, type TableAudiences } from '../access/audience-reader.js';
import { PrincipalSets } from '../access/principal-sets.js';
import { listRowChecks } from '../verify/row-checks.js';
import { assessHolders } from './assess-holders.js';
import { blindSpotsOfWalk } from './blind-spots.js';
import { packSpread } from './pack-spread.js';
import { PastWrites } from './past-writes.js';
import { readProtections } from './protections.js';
import { listSensitiveTables, type SensitiveTable } from './sensitive-columns.js';
import type { SensitiveTags } from './sensitive-tags.js';
import { putSpread, readStoredSpread, type Spread } from './spread.js';
import { ValueFlows } from './value-flows.js';
import { type HoldingColumn, type WalkContext, walkValues } from './walk-values.js';

/** Traces the spread once in each run, so that no report need wait for it. A retry starts again. */
export async function storeSpread(step: Step): Promise<void> {
  const task = { name: 'spread', source: '' };
  if (await isPassDone(step, task)) return;

  const { sensitive_tags } = await readSettings(step.view);
  const spread = await traceSpread(step.view, sensitive_tags, () => step.yieldIfDue());

  await commitOnce(step, task, (transaction) => putSpread(transaction, spread));
}

/** What the run stored, unless the tags in the config or the row checks have changed since. */
export async function readSpread(
  view: View,
  tags: SensitiveTags,
  pause = takeTurn,
): Promise<Spread> {
  return (
    (await readStoredSpread(view, await basisOf(view, tags))) ?? traceSpread(view, tags, pause)
  );
}

async function traceSpread(
  view: View,
  tags: SensitiveTags,
  pause: () => Promise<void>,
): Promise<Spread> {
  const basis = await basisOf(view, tags);
  const sets = new PrincipalSets();
  const audiences = await AudienceReader.open(view, sets);
  const protectionsOf = await readProtections(view);
  const caveats = new Set<string>();
  const sources: HoldingColumn[] = [];

  for await (const tables of listSensitiveTables(view, tags)) {
    const access = await audiences.read(new Map(tables.map(({ key, table }) => [key, table])));

    for (const table of tables) {
      const own = access.get(table.key) as TableAudiences;

      sources.push(...toSources(table, own, protectionsOf, sources.length));
      for (const caveat of own.caveats) caveats.add(caveat);
    }

    await pause();
  }

  const summary = { basis, sensitiveColumns: sources.length };
  if (sources.length === 0) return { ...summary, blindSpots: [], ...packSpread([], () => false) };

  const tagged = new Set(
    sources.flatMap(({ node, column, certainty }) =>
      certainty === 'sure' ? `${node}\0${column}` : [],
    ),
  );
  const isTagged = (node: string, column: string): boolean => tagged.has(`${node}\0${column}`);

  const pastWrites = await PastWrites.load(view);
  const flows = new ValueFlows<HoldingColumn>(view, pastWrites, pause);
  const reached = await walkValues(sources, { flows, protectionsOf, isTagged, pause });

  // A tagged stage of a pipeline has its readers on purpose. A tag does not make a stray copy safe.
  const holders = reached.filter(
    ({ node, column }) => !isTagged(node, column) || pastWrites.copies.has(node),
  );
  const assessed = await assessHolders(holders, { view, audiences, sets, caveats, pause });

  return {
    ...summary,
    blindSpots: blindSpotsOfWalk([...sources, ...reached], flows.untraced, pastWrites, caveats),
    ...packSpread(assessed, isTagged),
  };
}

function toSources(
  { key, table, columns, certainty }: SensitiveTable,
  access: TableAudiences,
  protectionsOf: WalkContext['protectionsOf'],
  firstId: number,
): HoldingColumn[] {
  const at = { name: fullName(table.name), kind: 'table', type: table.type } as const;

  return columns.map(({ name, tags }, index) => {
    const [id, column] = [firstId + index, name.toLowerCase()];
    const protections = protectionsOf(key, column);

    return {
      at,
      node: key,
      column,
      source: {
        id,
        column: name,
        tags,
        readers: access.read.members,
        isAccessComplete: access.is_complete,
        protections,
      },
      treatment: undefined,
      certainty,
      protections,
      variant: String(id),
    };
  });
}

async function basisOf({ db }: View, tags: SensitiveTags): Promise<string> {
  return digest(JSON.stringify([tags, await listRowChecks(db)]));
}
