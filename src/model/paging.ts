import { z } from 'zod';

export interface PageRequest {
  offset: number;
  limit: number;
}

export interface Paged<Item> extends PageRequest {
  items: Item[];
  total: number;
}

export function paged<Item>(
  item: z.ZodType<Item>,
): z.ZodObject<{ [Key in keyof Paged<Item>]: z.ZodType<Paged<Item>[Key]> }> {
  return z.object({ items: z.array(item), total: z.int(), offset: z.int(), limit: z.int() });
}

export function pageOf<Item>(all: readonly Item[], { offset, limit }: PageRequest): Paged<Item> {
  return { items: all.slice(offset, offset + limit), total: all.length, offset, limit };
}

export function mapPage<From, To>(page: Paged<From>, convert: (item: From) => To): Paged<To> {
  return { ...page, items: page.items.map(convert) };
}
