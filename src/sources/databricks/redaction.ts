import { z } from 'zod';
import { featureLabel } from '../../model/features.js';
import { REDACTION_CURE } from '../../model/lineage.js';
import type { Finding } from '../reader.js';
import { integer } from './rows/cells.js';
import type { Row } from './system-tables.js';

const redactionRow = z.object({ sampled: integer, redacted: integer, with_text: integer });

/** What a sample of the newest statements shows of their text. */
export function checkRedaction(row: Row | undefined): Finding[] {
  const { sampled, redacted, with_text } = redactionRow.parse(row);
  const loses = featureLabel('query_history');

  if (redacted) {
    const problem = `${redacted} of the ${sampled} newest statements read <REDACTED>.`;

    return [{ subject: 'statement_text', status: 'warning', problem, loses, cure: REDACTION_CURE }];
  }

  if (sampled && !with_text) {
    const problem = `None of the ${sampled} newest statements has text.`;
    const cure =
      'Databricks leaves the text out under customer-managed keys. No grant restores it.';

    return [{ subject: 'statement_text', status: 'warning', problem, loses, cure }];
  }

  return [];
}
