import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { Card } from '../components/card.js';
import { CodeBlock } from '../components/code-block.js';
import { type Columns, DataTable } from '../components/data-table.js';
import { MutedLines } from '../components/facts.js';

type MetricField = NonNullable<TablePage['metric_view']>['measures'][number];

const FIELD_COLUMNS: Columns<MetricField> = {
  name: ({ name, description }) => (
    <>
      <span className="strong">{name}</span>
      <div className="small muted">{description}</div>
    </>
  ),
  expression: ({ expr }) => <code>{expr}</code>,
  'made from': ({ from_columns, from_measures }) => {
    const sources = [...from_columns, ...from_measures];

    return <MutedLines lines={sources.length > 0 ? sources : ['No column named']} />;
  },
};

export function DefinitionTab({ table }: { table: TablePage }): ReactNode {
  const { metric_view, view_definition } = table;
  const language = metric_view ? 'YAML' : 'SQL';

  return (
    <>
      {metric_view && <MetricFields title="Dimensions" fields={metric_view.dimensions} />}
      {metric_view && <MetricFields title="Measures" fields={metric_view.measures} />}
      {view_definition && (
        <Card title={language} aside={metric_view?.materialized && <Badge>Materialised</Badge>}>
          <CodeBlock code={view_definition} language={language} />
        </Card>
      )}
    </>
  );
}

function MetricFields({ title, fields }: { title: string; fields: MetricField[] }): ReactNode {
  return (
    <Card title={title} flush>
      <DataTable
        label={title}
        rows={fields}
        columns={FIELD_COLUMNS}
        className="sides"
        empty="None found"
      />
    </Card>
  );
}
