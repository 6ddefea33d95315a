import { z } from 'zod';
import { ALERT_KINDS, type AlertRule } from '../model/alerts.js';
import type { ConfigFile } from './config-file.js';
import { pattern, section, webAddress } from './fields.js';

/** One value can stand for a list of one. */
function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (value) => (Array.isArray(value) ? value : [value]),
    z.array(item).min(1, 'is empty. Give it a value.'),
  );
}

export const alertKeys = z
  .array(
    section({
      on: oneOrMore(z.enum(ALERT_KINDS, { error: `must be one of: ${ALERT_KINDS.join(', ')}.` })),
      tables: oneOrMore(pattern).optional(),
      webhook_url: webAddress,
    }),
    { error: 'must be a list, such as [{on: exposure}].' },
  )
  .max(100)
  .default([]);

export function toAlertRules(
  alerts: z.output<typeof alertKeys>,
  usualUrl: string | undefined,
  file: ConfigFile,
): AlertRule[] {
  return alerts.map(({ on, tables, webhook_url: webhookUrl = usualUrl }, index) => {
    if (webhookUrl !== undefined) return { on, tables, webhookUrl };

    throw file.error(
      ['alerts', index],
      'has nowhere to go. Give it a webhook_url, or set webhook_url at the top level.',
    );
  });
}
