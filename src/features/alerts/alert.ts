import type { AlertRule } from '../../model/alerts.js';
import { compilePattern } from '../../model/patterns.js';
import type { StalledFeed } from '../changes/stalled-feeds.js';
import type { ReportedConsumer } from '../consumers/consumer-report.js';
import type { ExposedColumn } from '../exposure/exposure-report.js';

// These shapes are stored until they are sent, and are also the webhook's JSON.

/** The readers are those of the table's worst column. */
export interface ExposureAlert
  extends Pick<ExposedColumn, 'table' | 'owner' | 'from_table' | 'through' | 'extra_reader_count'> {
  on: 'exposure';
  summary: string;
  extra_readers: string[];
  columns: Pick<ExposedColumn, 'column' | 'from_table' | 'from_column' | 'tag' | 'treatment'>[];
}

export interface WiderAccessAlert {
  on: 'wider_access';
  through: string;
  principals: string[];
  tables: string[];
}

export interface BreakingChangeAlert {
  on: 'breaking_change';
  table: string;
  /** Null if the whole table was dropped. */
  column: string | null;
  /** Null for a drop. */
  retyped: { from: string; to: string } | null;
  views: string[];
  consumers: ReportedConsumer[];
}

export type StalledAlert = { on: 'stalled' } & StalledFeed;

export type Alert = ExposureAlert | WiderAccessAlert | BreakingChangeAlert | StalledAlert;

/** The alerts that any of some rules asks for, each with only the tables that they match. */
export function alertsFor(rules: AlertRule[], alerts: Alert[]): Alert[] {
  const compiled = rules.map(({ on, tables = [''] }) => ({
    on,
    patterns: tables.map((text) => compilePattern(text, true)),
  }));

  return alerts.flatMap((alert): Alert | [] => {
    const isWanted = (table: string): boolean =>
      compiled.some(
        ({ on, patterns }) => on.includes(alert.on) && patterns.some((each) => each.test(table)),
      );

    if (alert.on === 'wider_access') {
      const tables = alert.tables.filter(isWanted);

      return tables.length > 0 ? { ...alert, tables } : [];
    }

    // Whoever looks after the source wants to know where it has gone.
    const sources =
      alert.on === 'exposure' ? alert.columns.map(({ from_table }) => from_table) : [];

    return [alert.table, ...sources].some(isWanted) ? alert : [];
  });
}
