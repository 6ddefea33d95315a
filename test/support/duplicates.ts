import { estateOf } from './estates.js';
import { seeded } from './project.js';

export const ORDERS = [
  'order_id bigint',
  'customer_id bigint',
  'placed_at timestamp',
  'basket_total decimal(10,2)',
  'currency string',
  'shipping_postcode string',
  'coupon string',
  'channel string',
];

export const SENSORS = ['device string', 'firmware string', 'voltage double', 'humidity double'];

/** An estate in which these tables all have the columns of `ORDERS`. */
export function ordersIn(...tables) {
  const estate = estateOf();
  for (const table of tables) estate.table(table, ORDERS);

  return estate;
}

/** Every group, the hidden ones too. */
export async function groupsOf(estate, duplicates = {}) {
  const { project } = await seeded(estate, {}, { duplicates });

  return project.json('duplicates', '--all');
}

export async function membersOf(estate, duplicates = {}) {
  return (await groupsOf(estate, duplicates)).map(({ tables }) => tables);
}

export async function onlyGroup(estate, duplicates = {}) {
  const groups = await groupsOf(estate, duplicates);
  if (groups.length !== 1) throw new Error(`Expected one group: ${JSON.stringify(groups)}`);

  return groups[0];
}
