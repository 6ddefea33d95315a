import { type InventoryRecord, type TableContent, UNDESCRIBED } from '../../model/inventory.js';
import type { ObjectName } from '../../model/names.js';
import { UNKNOWN_TABLE_TYPE } from '../../model/table-types.js';

// Records for what is known to exist and could not be read, so that it is not taken to be gone.

const BLANK = { isIncomplete: true, isBlank: true };

export function namedOnly(name: ObjectName, type: string): InventoryRecord {
  const content = { ...UNDESCRIBED, type, format: null, storagePath: null, columns: null };

  return { kind: 'tables', name, content };
}

export function earlierTable(name: ObjectName): InventoryRecord {
  return { ...namedOnly(name, UNKNOWN_TABLE_TYPE), ...BLANK };
}

export function withEarlierPath(name: ObjectName, content: TableContent): InventoryRecord {
  return {
    kind: 'tables',
    name,
    content,
    isIncomplete: true,

    // A table that has been made again may be somewhere else.
    completedBy: ({ createdAt, storagePath }) =>
      createdAt === content.createdAt ? { ...content, storagePath } : content,
  };
}

export function earlierView(name: ObjectName): InventoryRecord {
  return { kind: 'views', name, content: { definition: null }, ...BLANK };
}

export function earlierProfile(name: ObjectName, part: string): InventoryRecord {
  return { kind: 'profiles', name, part, content: { partition: null, columns: [] }, ...BLANK };
}

export function earlierProperties(name: ObjectName): InventoryRecord {
  const content = { id: null, generation: null, type: null, owner: null, properties: {} };

  return { kind: 'table_properties', name, content, ...BLANK };
}
