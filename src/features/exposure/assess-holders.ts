import { getOrCreate, groupBy } from '../../model/collections.js';
import { batchesOf } from '../../store/batches.js';
import type { View } from '../../store/schema.js';
import { compareText } from '../../text/phrases.js';
import type { Audience } from '../access/audience.js';
import type { AudienceReader } from '../access/audience-reader.js';
import { NOBODY, type PrincipalSet, type PrincipalSets } from '../access/principal-sets.js';
import { readTables } from '../inventory/store/tables.js';
import { columnSpelling } from '../lineage/sql-reading.js';
import type { ExtraReaders } from './spread.js';
import { type HoldingColumn, lostProtections } from './walk-values.js';

/** A column that exists, with the source that it exposes most. */
export interface AssessedHolder {
  holder: HoldingColumn;
  /** As its table spells it. */
  column: string;
  owner: string | null;
  extraReaders: ExtraReaders;
  isAccessComplete: boolean;
  /** Its numbers are compared in order, and the lower is the worse. */
  rank: number[];
}

interface Assessing {
  view: View;
  audiences: AudienceReader;
  sets: PrincipalSets;
  /** Collects the reasons to doubt who can read the tables. */
  caveats: Set<string>;
  pause(): Promise<void>;
}

const MOST_READERS_NAMED = 100;

/** One entry for each column, worst first. */
export async function assessHolders(
  holders: HoldingColumn[],
  { view, audiences, sets, caveats, pause }: Assessing,
): Promise<AssessedHolder[]> {
  const byTable = groupBy(holders, ({ node }) => node);
  const readersBeyond = extraReadersFinder(sets);
  const assessed: AssessedHolder[] = [];

  for (const keys of batchesOf([...byTable.keys()].sort())) {
    const tables = await readTables(view, keys);

    for (const [key, access] of await audiences.read(tables)) {
      const table = tables.get(key);

      for (const caveat of access.caveats) caveats.add(caveat);

      for (const [name, rivals] of groupBy(byTable.get(key) ?? [], ({ column }) => column)) {
        const isDropped = table?.columns?.every((each) => each.name.toLowerCase() !== name);
        if (isDropped) continue;

        const entries = rivals.map((holder) => {
          const extraReaders = readersBeyond(access.read, holder.source.readers);
          const isAccessComplete = access.is_complete && holder.source.isAccessComplete;

          return {
            holder,
            column: columnSpelling(name, table),
            owner: table?.owner ?? null,
            extraReaders,
            isAccessComplete,
            rank: rankOf(holder, extraReaders, isAccessComplete),
          };
        });

        assessed.push(entries.reduce((worst, next) => (byRank(next, worst) < 0 ? next : worst)));
      }
    }

    await pause();
  }

  return assessed.sort(
    (a, b) =>
      byRank(a, b) || compareText(a.holder.node, b.holder.node) || compareText(a.column, b.column),
  );
}

function rankOf(
  holder: HoldingColumn,
  { count }: ExtraReaders,
  isAccessComplete: boolean,
): number[] {
  const lost = lostProtections(holder).length;
  const isHidden = holder.treatment === 'hashed' || holder.treatment === 'encrypted';

  return [
    Number(count === 0 && lost === 0),
    Number(holder.certainty === 'possible'),
    Number(isHidden),
    -(count ?? Number.MAX_SAFE_INTEGER),
    -lost,
    Number(isAccessComplete),
  ];
}

function byRank({ rank }: AssessedHolder, other: AssessedHolder): number {
  const first = rank.findIndex((value, index) => value !== other.rank[index]);

  return (rank[first] ?? 0) - (other.rank[first] ?? 0);
}

/** Equal answers are one object, so that each is stored once. */
function extraReadersFinder(
  sets: PrincipalSets,
): (audience: Audience, ofSource: PrincipalSet) => ExtraReaders {
  const known = new Map<string, ExtraReaders>();

  return (audience, ofSource) => {
    const extra = audience.members & ~ofSource;
    const grantees = [...audience.byGrantee(extra).keys()];

    return getOrCreate(known, [extra.toString(32), ...grantees].join('\0'), () => {
      const names = sets.namesIn(extra);

      return {
        names: names.slice(0, MOST_READERS_NAMED),
        count: extra < NOBODY ? null : names.length,
        grantees,
      };
    });
  };
}
