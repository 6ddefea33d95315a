import { unityCatalog } from './databricks/source.js';
import { exportFolder } from './export/source.js';
import { glue } from './glue/source.js';
import type { SourceDefinition } from './source.js';

/** Every type of source. A new one needs a folder beside these, and an entry here. */
export const SOURCE_DEFINITIONS = [unityCatalog, glue, exportFolder];

/** Undefined for a type that only the store names, such as one that a later release added. */
export function definitionOf({ type }: { type: string }): SourceDefinition | undefined {
  return SOURCE_DEFINITIONS.find((definition) => definition.type === type);
}

export function platformOf(source: { type: string }): string | undefined {
  return definitionOf(source)?.platform;
}

/** An id, and the ids that its companions would have. The store does not say which source has any. */
export function withCompanionIds(id: string): string[] {
  return [id, ...SOURCE_DEFINITIONS.flatMap((definition) => definition.companionIds?.(id) ?? [])];
}
