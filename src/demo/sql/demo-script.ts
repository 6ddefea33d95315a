import { METRIC_VIEW_TYPE } from '../../model/table-types.js';
import { lines } from '../../sources/databricks/admin-sql.js';
import { stringLiteral } from '../../sql/scripts.js';
import { SCHEMAS, sampleEstate } from '../sample-estate.js';
import { addUsage } from '../sample-usage.js';
import { type Blueprint, blueprintsOf } from './blueprints.js';
import { keyStatements, tagStatements } from './governance-statements.js';
import { DemoPlacement } from './placement.js';
import { tableStatements } from './table-statements.js';

/** A SQL script that creates the sample's Unity tables in a catalog of a real workspace. */
export function demoScript(catalog: string): string {
  const placement = new DemoPlacement(catalog);

  const blueprints = blueprintsOf(addUsage(sampleEstate(Date.now())));
  const tables = blueprints.filter(({ type }) => type !== METRIC_VIEW_TYPE);
  const metricViews = blueprints.filter(({ type }) => type === METRIC_VIEW_TYPE);

  return lines(
    "-- lakemap's sample tables. Run this on a SQL warehouse, as someone who may create schemas in the catalog.",
    '-- It makes schemas whose names start with lakemap_, and touches nothing outside them.',
    '-- A table that exists keeps its rows, so this can be run again. Lineage can take hours to arrive.',
    ...schemaStatements(blueprints, placement),
    ...tables.flatMap((table) => ['', ...tableStatements(table, placement)]),
    '',
    '-- The rest runs only on Databricks. The tables above are of use without it.',
    ...keyStatements(tables, placement),
    '',
    ...tagStatements(placement),
    ...metricViews.flatMap((view) => ['', metricViewStatement(view, placement)]),
  );
}

function schemaStatements(tables: Blueprint[], placement: DemoPlacement): string[] {
  const schemas = new Set(tables.map(({ name }) => name.slice(0, name.lastIndexOf('.'))));

  return [...schemas].map((schema) => {
    const [, , , comment] = SCHEMAS.find(([name]) => schema === `school.${name}`) ?? [];

    return `CREATE SCHEMA IF NOT EXISTS ${placement.nameOf(schema)}${comment ? ` COMMENT ${stringLiteral(comment)}` : ''};`;
  });
}

function metricViewStatement({ name, view = '' }: Blueprint, placement: DemoPlacement): string {
  return `CREATE VIEW IF NOT EXISTS ${placement.nameOf(name)}\nWITH METRICS LANGUAGE YAML AS $$\n${placement.inYaml(view)}$$;`;
}
