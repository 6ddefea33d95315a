import { sum } from 'es-toolkit/math';
import { sql } from 'kysely';
import { expect } from 'vitest';
import { listRuns } from '../../src/engine/runs.js';
import { twinEstate } from './estates.js';
import { FakeWarehouse } from './fake-warehouse.js';
import { Project } from './project.js';
import { until } from './scratch.js';

export const PAIRS = 12;

const PAGE = 2;
const KEYS = { page_size: PAGE, include_tags: false, include_table_constraints: false };

/** The driver hands a page over only when it has fetched the next one, or knows that there is none. */
export function handedOver({ served, rows }) {
  return served === rows?.length ? served : Math.max(0, served - PAGE);
}

/** A warehouse and a project to disturb, and the means to check that no harm was done. */
export class Scenario {
  static async create(env = {}, topLevel = {}) {
    const scenario = new Scenario();

    scenario.warehouse = await FakeWarehouse.start(twinEstate(PAIRS));
    scenario.project = new Project(env).useWarehouse(scenario.warehouse, KEYS, topLevel);

    return scenario;
  }

  /** Holds up each statement of a kind once the reader has some of its rows, until `open` is called. */
  gate(kind, served, method = 'FetchResults') {
    const waiting = [];

    this.warehouse.intercept = (call) =>
      call.method === method &&
      call.statement?.kind === kind &&
      handedOver(call.statement) >= served
        ? new Promise((resolve) => waiting.push(resolve))
        : undefined;

    return {
      reached: (count = 1) =>
        until(`${count} reads of ${kind} are held up`, () => waiting.length >= count),

      /** Those that were waiting get `fault`. By default their connection is cut, as their process has gone. */
      open: (fault = { cut: true }) => {
        this.warehouse.intercept = () => undefined;
        for (const resolve of waiting.splice(0)) resolve(fault);
      },
    };
  }

  rowsServed(kind) {
    return sum(this.warehouse.reads(kind).map(handedOver));
  }

  /** `spare` is how many rows may have been fetched twice, for pages that were in hand at a fault. */
  async expectUndisturbed({ spare = 0 } = {}) {
    expect(this.rowsServed('tables') + this.rowsServed('edges')).toBeLessThanOrEqual(
      3 * PAIRS + spare,
    );

    const undisturbed = await Scenario.create();
    const expected = await undisturbed.project.harvest();

    expect(expected.counts).toMatchObject({
      tables: 2 * PAIRS,
      edges: PAIRS,
      duplicate_groups: 1,
    });
    await expectSameOutcome(this.project, undisturbed.project);
  }
}

/** Equal maps, and equal numbers of rows stored by each step: no committed page was stored twice. */
export async function expectSameOutcome(project, undisturbed) {
  const outcomeOf = async (each) => {
    const [{ status, counts, steps }] = await each.json('runs');

    return {
      status,
      counts,
      rows: steps.map(({ name, rows }) => [name, rows]),
      ...(await each.map()),
    };
  };

  expect(await outcomeOf(project)).toEqual(await outcomeOf(undisturbed));
}

export async function untilRunIs(project, status) {
  const { db } = await project.store();

  return until(
    `the newest run is ${status}`,
    async () => (await listRuns(db))[0]?.status === status,
    150_000,
  );
}

/** Every row of a store, as text. */
export async function storeText(project) {
  const { db } = await project.store();
  const tables = [];

  for (const { name } of await db.introspection.getTables()) {
    tables.push([name, (await sql`select * from ${sql.table(name)}`.execute(db)).rows]);
  }

  return JSON.stringify(tables);
}
