import { uniq } from 'es-toolkit/array';
import type { DescribedTable, ExportBuilder } from '../export-builder.js';

/** What is needed to create one of the sample's tables in a real workspace. */
export interface Blueprint extends DescribedTable {
  /** The tables that feed it. */
  sources: string[];
  /** Maps each of its columns to the column of its first source that feeds it. */
  mapping: Map<string, string>;
  /** The query that fills it in the sample's history, if that is a plain SELECT. */
  query: string | undefined;
}

/** The sample has these tables only to show that a harvest ignores them. */
const NOISE = /\.information_schema\.|\.__materialization_/;

const WHOLE_WRITE = /^(?:INSERT OVERWRITE \S+|CREATE .* AS)\n(SELECT.*)$/s;

/** Reads the sample's tables, sorted so that each comes after those that feed it. */
export function blueprintsOf({ described }: ExportBuilder): Blueprint[] {
  const tables = described.tables.filter(({ name }) => !NOISE.test(name));
  const events = described.events.filter(
    ({ source, target }) => source !== target && tables.some(({ name }) => name === source),
  );

  const blueprints = tables.map((table): Blueprint => {
    const writes = events.filter(({ target }) => target === table.name);

    return {
      ...table,
      sources: uniq(writes.flatMap(({ source }) => source ?? [])),
      mapping: new Map(writes[0]?.columns?.flatMap(([from, to]) => (to ? [[to, from]] : []))),
      query: WHOLE_WRITE.exec(writes[0]?.sql ?? '')?.[1],
    };
  });

  return sourcesFirst(blueprints);
}

function sourcesFirst(blueprints: Blueprint[]): Blueprint[] {
  const ordered = new Set<Blueprint>();

  const place = (blueprint: Blueprint): void => {
    for (const source of blueprints.filter(({ name }) => blueprint.sources.includes(name)))
      place(source);

    ordered.add(blueprint);
  };

  for (const blueprint of blueprints) place(blueprint);

  return [...ordered];
}
