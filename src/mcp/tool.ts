import { z } from 'zod';
import type { ReportContext } from '../cache/cached-reports.js';
import type { Paged, PageRequest } from '../model/paging.js';

/** A question about the map. Its answer has one list, which comes a page at a time. */
export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape, Output = Paged<unknown>> {
  description: string;
  input: Input;
  /** A field of the answer that this schema lacks is left out. */
  output: z.ZodObject & z.ZodType<Output>;
  answer(
    context: ReportContext,
    input: z.output<z.ZodObject<Input>> & PageRequest,
  ): Promise<NoInfer<Output>>;
}

export function tool<Input extends z.ZodRawShape, Output extends Paged<unknown>>(
  definition: Tool<Input, Output>,
): Tool {
  return definition as Tool;
}

/** PostgreSQL refuses NUL, and no name holds one. */
export const text = z
  .string()
  .min(1)
  .max(2000)
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character');

export const tableName = text.describe('catalog.schema.table');
