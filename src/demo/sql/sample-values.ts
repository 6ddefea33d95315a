import { stringLiteral } from '../../sql/scripts.js';
import type { DescribedColumn } from '../export-builder.js';

export const ROW_COUNT = 3;

/** Values by lower-case column name. Text in a raw table must survive the casts downstream. */
const BY_NAME: [RegExp, string[]][] = [
  [/(student|learner|pupil)_?id$/, ['P1', 'P2', 'P3']],
  [/(school|establishment)_id$/, ['S100', 'S101', 'S102']],
  [/id$/, ['R1', 'R2', 'R3']],
  [/(first|given)_?name$/, ['Amara', 'Ben', 'Chen']],
  [/(last|family)_?name$/, ['Okafor', 'Hughes', 'Wei']],
  [/school_?name$/, ['Hillside Academy', 'Riverside School', 'Oak Park College']],
  [/dob$|birth$/, ['2010-03-14', '2011-07-02', '2009-11-23']],
  [/date$|valid_from$/, ['2025-06-02', '2025-06-03', '2025-06-04']],
  [/^is_|eligible$/, ['true', 'false', 'false']],
  [/year_group$|curriculum_year$/, ['10', '9', '11']],
  [/capacity$/, ['900', '650', '1200']],
  [/^gender$/, ['F', 'M', 'M']],
  [/^phase$/, ['secondary', 'secondary', 'all-through']],
  [/^local_authority$/, ['Leeds', 'York', 'Leeds']],
  [/^postcode$/, ['LS1 1AA', 'YO1 1AA', 'LS2 2BB']],
  [/^subject$/, ['Maths', 'English', 'Physics']],
  [/grade$/, ['A', 'D', 'B']],
  [/board$|body$/, ['AQA', 'OCR', 'AQA']],
  [/^session$|^am_pm$/, ['am', 'pm', 'am']],
  [/^attendance_?(code|mark)$/, ['present', 'absent', 'present']],
  [/term$/, ['summer', 'summer', 'summer']],
  [/file$/, ['part-1.csv', 'part-1.csv', 'part-2.csv']],
];

const BY_TYPE: [RegExp, string[]][] = [
  [/^boolean$/, ['true', 'false', 'true']],
  [/^(int|bigint|double|decimal)/, ['82', '35', '64']],
  [/^timestamp$/, ['2025-06-05 02:00:00', '2025-06-05 02:00:00', '2025-06-06 02:00:00']],
];

/** A literal that can be cast to the column's type. */
export function sampleValue({ name, type }: DescribedColumn, row: number): string {
  const [, values] =
    BY_NAME.find(([pattern]) => pattern.test(name.toLowerCase())) ??
    BY_TYPE.find(([pattern]) => pattern.test(type)) ??
    [];
  const value = values?.[row];

  return value === undefined ? 'NULL' : stringLiteral(value);
}
