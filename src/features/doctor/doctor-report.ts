import { collect } from '../../model/collections.js';
import { LakemapError } from '../../model/errors.js';
import { FEATURES, type Feature, featureLabel } from '../../model/features.js';
import { createFilter } from '../../model/filters.js';
import { withInstance } from '../../model/names.js';
import { describeNote } from '../../model/notes.js';
import { type Access, isDetail, type Probe } from '../../model/probe.js';
import { describeAge, isStale } from '../../model/snapshots.js';
import { dayOf } from '../../model/time.js';
import { ConnectionError, type ConnectionFailure } from '../../network/connection-error.js';
import type { SourceReader } from '../../sources/reader.js';
import type { Source } from '../../sources/source.js';
import { counted } from '../../text/phrases.js';

/** The public JSON of one thing that `doctor` looked at. */
export interface Check {
  source: string;
  check: string;
  /** In a harvest, `warning` loses detail, `partial` a scope, and `failed` the source. */
  status: 'ok' | 'off' | 'not_provided' | 'untested' | 'info' | 'warning' | 'partial' | 'failed';
  /** What is lost while the check does not pass. */
  feature: string;
  message: string | null;
  cure: string | null;
  /** On a failed `connection`: how far it got. Null if the service failed in some other way. */
  failure?: ConnectionFailure | null;
  /** A policy for an admin to apply, on a check whose status is `info`. */
  document?: unknown;
}

type CheckResult = Omit<Check, 'source'>;

/** Probes a source just as a harvest does, and then looks for problems that raise no error. */
export async function diagnose(source: Source, reader: SourceReader): Promise<Check[]> {
  const results: CheckResult[] = [];

  let probe: Probe | undefined;

  try {
    probe = await reader.probe();

    // A source with policies checks each action in them, which covers all of its features.
    if (reader.doctor?.policies === undefined) results.push(...checkFeatures(probe));
    results.push(...checkSnapshot(probe));

    if (!source.readsByDatabase && probe.access.tables?.state === 'readable') {
      results.push(...(await checkCatalogs(source, reader, probe)));
    }

    const findings = (await reader.doctor?.examine(probe)) ?? [];
    const unexplained = probe.notes.filter(
      ({ code }) => !findings.some(({ subject }) => subject === code),
    );

    results.push(...unexplained.map(fromNote));

    for (const { subject, status, loses, problem, cure } of findings) {
      results.push({ check: subject, status, feature: loses, message: problem, cure });
    }
  } catch (error) {
    if (!(error instanceof LakemapError)) throw error;

    results.push(failedConnection(error));
  }

  for (const { subject, purpose, document } of reader.doctor?.policies?.(probe) ?? []) {
    const advice = { status: 'info', feature: 'everything', message: purpose, cure: null } as const;

    results.push({ check: subject, ...advice, document });
  }

  return results.map((result) => ({ source: source.id, ...result }));
}

export function failedConnection(error: LakemapError): CheckResult {
  const subject = { check: 'connection', status: 'failed', feature: 'everything' } as const;

  if (error instanceof ConnectionError) {
    const { failure, problem, cure } = error.diagnosis;

    return { ...subject, failure, message: problem, cure: cure || null };
  }

  return {
    ...subject,
    failure: error.kind === 'denied' ? 'permission' : null,
    message: error.message,
    cure: error.kind === 'busy' ? 'A harvest would wait for it. Try again in a minute.' : null,
  };
}

function checkFeatures(probe: Probe): CheckResult[] {
  return FEATURES.flatMap((feature) => {
    const access = probe.access[feature];

    return access ? checkFeature(feature, access, probe) : [];
  });
}

function costOfLosing(feature: Feature, probe: Probe): Check['status'] {
  if (feature === 'tables') return 'failed';

  return isDetail(feature, probe) ? 'warning' : 'partial';
}

function checkFeature(feature: Feature, found: Access, probe: Probe): CheckResult {
  const { window } = probe;
  const subject = { check: feature, feature: featureLabel(feature) };

  if (found.state === 'off') return { ...subject, status: 'off', message: null, cure: null };

  if (found.state === 'readable') {
    const remarks = [
      found.overRest && 'Over REST.',
      feature === 'table_lineage' && `From ${window.firstDay} to ${dayOf(window.end)}.`,
    ];
    const message = remarks.filter(Boolean).join(' ') || null;

    return { ...subject, status: 'ok', message, cure: null };
  }

  const isOptional = found.state === 'absent' && feature !== 'tables';
  const status = isOptional ? 'not_provided' : costOfLosing(feature, probe);

  return { ...subject, status, message: found.problem, cure: found.cure };
}

/** A stale snapshot gets no check here, because the probe already has a warning about it. */
function checkSnapshot({ snapshot }: Probe): CheckResult[] {
  const now = Date.now();
  if (snapshot === undefined || isStale(snapshot, now)) return [];

  return [
    {
      check: 'snapshot_age',
      status: snapshot.takenAt === null ? 'untested' : 'ok',
      feature: 'recent changes',
      message: describeAge(snapshot, now),
      cure: null,
    },
  ];
}

function fromNote(note: Probe['notes'][number]): CheckResult {
  return {
    check: note.code,
    status: 'warning',
    feature: note.code === 'snapshot_stale' ? 'recent changes' : 'some detail',
    message: describeNote(note),
    cure: null,
  };
}

/** A reader with no grant on a catalog gets no error, only fewer rows. */
async function checkCatalogs(
  source: Source,
  reader: SourceReader,
  probe: Probe,
): Promise<CheckResult[]> {
  const { filters } = source.reads;
  const filter = createFilter(filters);

  const pages = await collect(
    reader.readInventory({ kind: 'catalogs', slice: {}, probe }, undefined),
  );
  const visible = pages
    .flatMap(({ items }) => items.flatMap(({ kind, name }) => (kind === 'catalogs' ? name : [])))
    .filter((name) => !filter(name));

  const hidden = (filters.catalogs ?? [])
    .map((catalog) => withInstance(catalog.toLowerCase(), filters.instance))
    .filter((catalog) => catalog !== probe.hive?.catalog || probe.hive.state !== 'off')
    .filter((catalog) => !filter({ catalog }) && !visible.some((name) => name.catalog === catalog));

  const subject = { check: 'visible_catalogs', feature: 'the catalogs to read' };
  const cure = (catalog: string): string =>
    `Check the config, or ${source.advice.onHiddenCatalog(catalog, probe)}.`;

  if (hidden.length > 0) {
    return hidden.map((catalog) => ({
      ...subject,
      status: 'partial',
      message: `${catalog} is not listed.`,
      cure: cure(catalog),
    }));
  }

  return visible.length > 0
    ? [{ ...subject, status: 'ok', message: `${counted(visible.length, 'catalog')}.`, cure: null }]
    : [{ ...subject, status: 'warning', message: 'There are none.', cure: cure('<catalog>') }];
}
