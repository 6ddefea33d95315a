// The plan as SQL, for a person to review and run. Only what is free to go has a live statement.

import { hasSparkVariable } from '../../model/names.js';
import { comments, placeOf } from '../../sql/scripts.js';
import type { CleanupItem, CleanupPlan } from './plan.js';

const HEADER = `-- Tags each copy with no use seen as deprecated, and drops those that are approved. Review it before you run it.
-- Tagging takes APPLY TAG on the table, and ASSIGN on the tag system.certification_status. Dropping takes MANAGE.
-- UNDROP works for 7 days, unless the catalog or the schema sets another period, which can be none.
`;

export function cleanupSql({ copies, sources }: CleanupPlan): string {
  const seen = sources.flatMap(({ source, window }) =>
    window
      ? `${source}: use was seen from ${window.first_day} to ${window.last_day}, and no later.`
      : [],
  );

  // A statement cannot name its metastore, and another may have a table of the same name.
  const metastores = new Set(copies.flatMap(({ table }) => placeOf(table)?.instance ?? []));

  return [
    HEADER + comments(seen),
    ...copies.map((copy) => statementsFor(copy, metastores.size)),
  ].join('\n');
}

function statementsFor(
  { table, keeper, verdict, why, owner, decision }: CleanupItem,
  metastores: number,
): string {
  const isApproved = decision?.decision === 'approved';
  const remarks = [
    `${table}: ${verdict}. Its keeper is ${keeper}.${owner === null ? '' : ` Its owner is ${owner}.`}`,
    why,
  ];

  if (verdict !== 'no use seen')
    return comments(isApproved ? [...remarks, 'It is approved, but not free to go.'] : remarks);

  const place = placeOf(table);
  if (place === undefined) {
    return comments([...remarks, 'It is in AWS Glue, so this script cannot reach it.']);
  }

  if (hasSparkVariable(table))
    return comments([...remarks, 'Its name is not safe in SQL. Deal with it by hand.']);

  const { instance, target } = place;
  if (instance) remarks.push(`Run this on ${instance} alone.`);

  const tagged = `${comments(remarks)}ALTER TABLE ${target} SET TAGS ('system.certification_status' = 'deprecated');\n`;

  if (!isApproved) return tagged;
  if (metastores > 1)
    return (
      tagged +
      comments([
        'This plan spans several metastores, so it drops nothing. Narrow it with --catalog.',
      ])
    );
  if (decision.state !== 'waiting')
    return (
      tagged + comments(['It has been used since it was approved, so approve it again to drop it.'])
    );

  return `${tagged}DROP TABLE ${target};\n${comments([`To undo: UNDROP TABLE ${target};`])}`;
}
