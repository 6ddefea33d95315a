import { z } from 'zod';

const LARGEST_PAGE = 200;

/** NUL is refused, because PostgreSQL rejects it and no name contains one. */
export function text(longest = 2000): z.ZodString {
  return z
    .string()
    .max(longest)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');
}

export const flag = z
  .enum(['true', 'false'])
  .optional()
  .transform((value) => value === 'true');

export const PageQuery = z.object({
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
  limit: z.coerce.number().int().min(1).max(LARGEST_PAGE).default(50),
});

export const exists = z
  .boolean()
  .describe('False if the map has nothing of the name that was given.');

export const name = text().min(1);

export const NameQuery = z.object({ name });
export const TablePath = z.object({ catalog: name, schema: name, table: name });

export const RunPath = z.object({ id: z.coerce.number().int().min(1) });

export const GroupPath = z.object({
  id: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1),
});
