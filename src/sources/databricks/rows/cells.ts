import { z } from 'zod';

/** Databricks leaves a NULL field out of `to_json`, and DuckDB writes it. Both read as null. */
export const text = z
  .string()
  .nullish()
  .transform((value) => (value?.trim() ? value : null));

/** Like `text`, but an empty string stays empty. */
export const verbatim = z
  .string()
  .nullish()
  .transform((value) => value ?? null);

/** The driver gives a number, and DuckDB a bigint. */
export const integer = z
  .union([z.number(), z.bigint()])
  .nullish()
  .transform((value) => (value === null || value === undefined ? null : Number(value)));

export const name = z
  .string()
  .min(1)
  .refine((value) => !value.includes('\0'), 'holds a NUL character');

/** A list that the query packed into JSON text. NULL is an empty list. */
export function packedList<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .string()
    .nullish()
    .transform((json, context): unknown => {
      try {
        return JSON.parse(json ?? '[]');
      } catch {
        context.addIssue('is not valid JSON');
        return z.NEVER;
      }
    })
    .pipe(z.array(item));
}

/** A count that is written as text, as statistics are. */
export function toCount(written = ''): number | undefined {
  return /^\d+$/.test(written) ? Number(written) : undefined;
}

/** Where a row or a reply is first malformed, and how. */
export function describeFault({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join('.')} ${issue?.message}`.trim();
}
