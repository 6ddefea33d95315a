export const ALERT_KINDS = ['exposure', 'wider_access', 'breaking_change', 'stalled'] as const;

export type AlertKind = (typeof ALERT_KINDS)[number];

/** Which alerts go to a webhook. */
export interface AlertRule {
  on: AlertKind[];
  /** Patterns. Without any, every table matches. */
  tables: string[] | undefined;
  webhookUrl: string;
}
