import { getOrCreate, groupBy } from '../../model/collections.js';
import { type Consumer, consumerKey, isScheduled, type Use } from '../../model/consumers.js';
import { daysIn } from '../../model/day-sets.js';
import { enclosingLocations, normaliseLocation } from '../../model/locations.js';
import type { StoredActivity } from '../consumers/store.js';

/** All that one job or pipeline was seen to do. A node is a table's key or a path. */
export interface JobActivity extends Consumer {
  writes: Set<string>;
  /** The nodes that it read in order to write something. */
  inputs: Set<string>;
  /** The nodes that it read in a statement that wrote nothing. */
  plainReads: Set<string>;
  daysOfWrites: Set<number>;
  lastWrite: number;
}

export interface JobActivities {
  jobs: JobActivity[];
  /** Undefined for any other kind of consumer, and where several workspaces have that id. */
  jobOf(consumer: Consumer): JobActivity | undefined;
  /** Whether anything read the files in a folder by their path. */
  isReadByPath(folder: string): boolean;
}

/** Turns what is stored by table into what each job does. */
export class JobTally {
  readonly #byKey = new Map<string, JobActivity>();
  readonly #foldersRead = new Set<string>();

  add({ node, target, uses }: StoredActivity): void {
    for (const use of uses.filter(isScheduled)) {
      const job = getOrCreate(this.#byKey, consumerKey(use), () => noActivity(use));

      record(job, node, use);
    }

    if ('path' in target && uses.some(({ role }) => role !== 'write'))
      for (const folder of enclosingLocations(normaliseLocation(target.path)))
        this.#foldersRead.add(folder);
  }

  finish(): JobActivities {
    placeInWorkspaces(this.#byKey);

    return {
      jobs: [...new Set(this.#byKey.values())],
      jobOf: (consumer) => this.#byKey.get(consumerKey(consumer)),
      isReadByPath: (folder) => this.#foldersRead.has(normaliseLocation(folder)),
    };
  }
}

function noActivity({ kind, id, workspace }: Consumer): JobActivity {
  return {
    kind,
    id,
    workspace,
    writes: new Set(),
    inputs: new Set(),
    plainReads: new Set(),
    daysOfWrites: new Set(),
    lastWrite: 0,
  };
}

function record(job: JobActivity, node: string, { role, days, lastSeen }: Use): void {
  if (role === 'read') job.plainReads.add(node);
  if (role === 'feed') job.inputs.add(node);
  if (role !== 'write') return;

  job.writes.add(node);
  job.lastWrite = Math.max(job.lastWrite, lastSeen);
  for (const day of daysIn(days)) job.daysOfWrites.add(day);
}

/** Some records lack the workspace. If several jobs could own them, nothing is known of any. */
function placeInWorkspaces(byKey: Map<string, JobActivity>): void {
  const namesakes = groupBy(byKey.values(), (job) => consumerKey({ ...job, workspace: null }));

  for (const [unplacedKey, jobs] of namesakes) {
    const unplaced = byKey.get(unplacedKey);
    const [placed, another] = jobs.filter((job) => job !== unplaced);
    if (unplaced === undefined || placed === undefined) continue;

    if (another) for (const job of jobs) byKey.delete(consumerKey(job));
    else byKey.set(unplacedKey, merged(placed, unplaced));
  }
}

function merged(job: JobActivity, more: JobActivity): JobActivity {
  for (const nodes of ['writes', 'inputs', 'plainReads'] as const)
    for (const node of more[nodes]) job[nodes].add(node);
  for (const day of more.daysOfWrites) job.daysOfWrites.add(day);
  job.lastWrite = Math.max(job.lastWrite, more.lastWrite);

  return job;
}
