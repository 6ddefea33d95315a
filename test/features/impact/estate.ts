import { DAY, estateOf, RECENTLY } from '../../support/estates.js';

export const ago = (days) => RECENTLY - days * DAY;

/** An estate whose events recur, on two days each. */
export function recurringEstate(...tables) {
  const estate = estateOf(...tables);

  estate.daily = (source, target, details = {}) =>
    estate.event(source, target, { ...details, at: ago(1) }).event(source, target, details);

  return estate;
}

export const same = (...columns) => columns.map((column) => [column, column]);
export const only = (...columns) => columns.map((column) => [column, null]);

/** What `impact` lists, as "name certainty". */
export async function impactOf(project, ...args) {
  const { tables, consumers } = await project.json('impact', ...args);

  return [
    ...tables.map(({ table, certainty }) => `${table} ${certainty}`),
    ...consumers.map(({ kind, id, certainty }) => `${kind} ${id} ${certainty}`),
  ];
}
