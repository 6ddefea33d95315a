import { company } from '../features/cleanup/company.js';
import { FakeWarehouse } from './fake-warehouse.js';
import { Project } from './project.js';

export const KEEPER = 'p.sales.orders';
export const COPIES = ['p.team.alpha', 'p.team.beta', 'p.team.gamma'];

/** A keeper of 10 GiB, with three clones of the same size. */
export function clonedEstate() {
  const estate = company().live(KEEPER, 'order').sized(KEEPER, 10_240);
  for (const copy of COPIES) estate.copied(copy, KEEPER, { how: 'DEEP CLONE' }).sized(copy, 10_240);

  return estate;
}

function reply(names, ...rows) {
  return { columns: names.map((name) => ({ name, type: 'VARCHAR' })), rows };
}

/** A harvested warehouse that has no filters or masks, and finds every pair identical. */
export async function comparingWarehouse(estate = clonedEstate(), topLevel = {}, env = {}) {
  const warehouse = await FakeWarehouse.start(estate);
  const answerOthers = warehouse.hive.answer.bind(warehouse.hive);

  warehouse.hive.answer = (text) => {
    if (text.includes('DESCRIBE QUERY')) return reply(['col_name', 'data_type'], ['id', 'bigint']);
    if (/row_filters|column_masks/.test(text)) return reply(['one']);

    return isScan(text)
      ? reply(['copy_rows', 'keeper_rows', 'shared_rows'], ['5', '5', '5'])
      : answerOthers(text);
  };

  const project = new Project(env).useWarehouse(warehouse, {}, topLevel);
  await project.harvest();

  return {
    warehouse,
    project,
    scans: () => warehouse.statements.filter(({ text }) => isScan(text)),
  };
}

export function isScan(text) {
  return text.includes('AS shared_rows');
}
