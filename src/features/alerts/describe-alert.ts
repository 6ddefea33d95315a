import { EVERYONE } from '../../model/principals.js';
import { counted, listedBriefly } from '../../text/phrases.js';
import { describeStall } from '../changes/change-rows.js';
import { consumerLabel } from '../consumers/consumer-report.js';
import type { Alert, BreakingChangeAlert, WiderAccessAlert } from './alert.js';

const MOST_NAMES = 3;

/** An alert in words, and the page of the app that shows more. */
export function describeAlert(alert: Alert, run: number): { message: string; page: string } {
  switch (alert.on) {
    case 'exposure': {
      const { table, columns, summary, owner } = alert;
      const names = columns.map(
        ({ column, treatment }) => column + (treatment ? ` (${treatment})` : ''),
      );

      return {
        message: `New exposure: ${table} holds ${listedBriefly(names, MOST_NAMES)}. ${summary}${owner ? ` Its owner is ${owner}.` : ''}`,
        page: pageAt('/exposure', { q: table }),
      };
    }
    case 'wider_access':
      return {
        message: describeWiderAccess(alert),
        page: pageAt(`/runs/${run}`, { kind: 'access' }),
      };
    case 'breaking_change':
      return { message: describeBreak(alert), page: pageAt('/lineage', { name: alert.table }) };
    case 'stalled':
      return {
        message: `Stalled: ${alert.table} is still read, and ${describeStall(alert)}.`,
        page: pageAt('/explorer', { table: alert.table }),
      };
  }
}

function describeWiderAccess({ principals, through, tables }: WiderAccessAlert): string {
  const who = principals.includes(EVERYONE) ? 'everyone' : listedBriefly(principals, MOST_NAMES);
  const how = principals.includes(through) ? '' : `, through ${through},`;

  return `Wider access: ${who}${how} can now read ${counted(tables.length, 'table')} with sensitive data: ${listedBriefly(tables, MOST_NAMES)}.`;
}

function describeBreak({ table, column, retyped, views, consumers }: BreakingChangeAlert): string {
  const what = retyped ? `changed from ${retyped.from} to ${retyped.to}` : 'was dropped';
  const users = [...views.map((view) => `view ${view}`), ...consumers.map(consumerLabel)];

  return `Breaking change: ${table}${column === null ? '' : `.${column}`} ${what}, and is still used by ${listedBriefly(users, MOST_NAMES)}.`;
}

function pageAt(path: string, query: Record<string, string>): string {
  return `${path}?${new URLSearchParams(query)}`;
}
