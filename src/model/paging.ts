import { z } from 'zod';
import type { Paged } from '../server/contract.js';

const LARGEST_PAGE = 200;

export const pageKeys = {
  offset: z.coerce.number().int().min(0).max(1e9).default(0),
  limit: z.coerce.number().int().min(1).max(LARGEST_PAGE).default(50),
};

export type PageRequest = Pick<Paged<unknown>, 'offset' | 'limit'>;

export function pageOf<Item>(all: readonly Item[], { offset, limit }: PageRequest): Paged<Item> {
  return { items: all.slice(offset, offset + limit), total: all.length, offset, limit };
}

export function mapPage<From, To>(page: Paged<From>, convert: (item: From) => To): Paged<To> {
  return { ...page, items: page.items.map(convert) };
}
