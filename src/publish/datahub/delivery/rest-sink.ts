import pMap from 'p-map';
import type { ChangedRecord, Receipt, Sink, SinkParts } from '../../sink.js';
import type { DataHubRestSettings } from '../config/sink.js';
import { isViewQuery } from '../queries.js';
import { datasetUrn } from '../urns.js';
import { dayOfRecord } from '../usage/events.js';
import {
  type DomainChange,
  requireDomains,
  safeDomainWrites,
  separateDomainChange,
} from './domains.js';
import { holdsSql, planErasure, unreplacedUsageErasure } from './erasure.js';
import { fitEntity } from './fit.js';
import { Gms } from './gms.js';
import { mostAspectBytes } from './limits.js';
import type { Memo } from './memo.js';
import { type Outgoing, outgoingListings } from './outgoing.js';
import type { Dialect } from './patches.js';
import { type PatchOptions, planChange, planRetraction } from './plan.js';
import type { Proposal } from './proposals.js';
import { WriteSample } from './sample.js';
import { urnProblem } from './urn-rules.js';
import { Writer } from './writer.js';

interface PreparedChange {
  change: ChangedRecord<Outgoing, Memo>;
  writes: Proposal[];
  domainChange?: DomainChange;
  receipt: Receipt<Memo>;
}

/** Batches already run concurrently, so each makes its reads one at a time. */
const IN_TURN = { concurrency: 1 };

/** Sends changed aspects to a DataHub server. */
export function restSink(settings: DataHubRestSettings, parts: SinkParts): Sink<Outgoing, Memo> {
  const { server, isQueued } = settings;
  const { transformers } = settings.pipeline;

  const gms = new Gms(server, parts);
  const writer = new Writer(gms, settings);
  const sample = new WriteSample(gms, parts.watcher, isQueued ? server.timeoutMs : 0);
  const patchOptions: PatchOptions = { dialect: 'keyed', mostBytes: mostAspectBytes(isQueued) };

  const writeRemovals = (proposals: Proposal[]): Promise<void> => {
    sample.forget(proposals);

    return writer.write(proposals);
  };

  return {
    listings: outgoingListings(transformers, (entity, notes) =>
      fitEntity(entity, patchOptions.mostBytes, notes),
    ),
    holdsEverything: false,
    batchSize: settings.proposalsPerRequest,
    concurrency: settings.requestsAtOnce,
    isRetractable: (_listing, { isOwned, added }) => isOwned || added !== undefined,
    canReturn: (_listing, { urn, isOwned }) => isOwned || isViewQuery(urn),
    dayOf: dayOfRecord,
    holdsSql: (_listing, record) => holdsSql(record),
    readBack: () => sample.readBack(patchOptions.dialect),

    presumedMemo: (_listing, { urn, type, isOwned }) =>
      isOwned && !urnProblem(urn) ? { urn, type, isOwned, marks: {} } : undefined,

    async check() {
      const version = await gms.handshake();

      // The handshake needs no token, so test the token with a read.
      await gms.read(datasetUrn({ platform: 'lakemap', name: 'none', env: 'PROD' }), 'status');

      return `${gms.name}${version ? `, ${version},` : ''} lets lakemap read. No write was tried.`;
    },

    async open() {
      patchOptions.dialect = dialectOf(await gms.handshake());

      await requireDomains(
        transformers.list.flatMap(({ domainIds = [] }) => domainIds),
        gms,
      );
    },

    async send({ items }, mayRemove) {
      const prepared = items.map((change) => prepare(change, mayRemove, patchOptions));
      const erasures = await pMap(items, (item) => unreplacedUsageErasure(item, gms), IN_TURN);

      await writer.write([...prepared.flatMap(({ writes }) => writes), ...erasures.flat()]);

      const domainChanges = prepared.flatMap((each) => each.domainChange ?? []);
      await writer.write(await safeDomainWrites(domainChanges, gms));

      for (const { change, writes } of prepared) sample.offer(change, writes);

      return prepared.map(({ receipt }) => receipt);
    },

    retract: ({ items }) =>
      writeRemovals(items.flatMap(({ earlier }) => planRetraction(earlier, patchOptions))),

    async eraseSql({ items }) {
      const plans = await pMap(items, (item) => planErasure(item, gms, patchOptions), IN_TURN);

      await writeRemovals(plans.flatMap(({ proposals }) => proposals));

      return plans.map(({ memo }) => memo);
    },
  };
}

function prepare(
  change: ChangedRecord<Outgoing, Memo>,
  mayRemove: boolean,
  patchOptions: PatchOptions,
): PreparedChange {
  const problem = urnProblem(change.body.urn);
  if (problem)
    return { change, writes: [], receipt: { refused: `DataHub takes no URN that ${problem}.` } };

  const { proposals, memo, owesRemovals } = planChange(change, mayRemove, patchOptions);
  const receipt = { accepted: memo, owesRemovals };

  return { change, ...separateDomainChange(proposals, change.earlier), receipt };
}

/** A server that reports no version, such as one built from source, is assumed to be recent. */
function dialectOf(version: string | undefined): Dialect {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(version ?? '')?.map(Number) ?? [];

  return major === 0 || (major === 1 && Number(minor) < 6) ? 'plain' : 'keyed';
}
