import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { Badge, None } from '../components/badge.js';
import { Card } from '../components/card.js';
import { CodeBlock } from '../components/code-block.js';
import { DataTable } from '../components/data-table.js';

type MetricField = NonNullable<TablePage['metric_view']>['measures'][number];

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
        headings={['Name', 'Expression', 'Made from']}
        className="sides"
        empty="None found"
      >
        {fields.map(({ name, expr, description, from_columns, from_measures }) => {
          const sources = [...from_columns, ...from_measures];

          return (
            <tr key={name}>
              <td>
                <span className="strong">{name}</span>
                <div className="small muted">{description}</div>
              </td>
              <td>
                <code>{expr}</code>
              </td>
              <td>
                {sources.length === 0 ? (
                  <None>No column named</None>
                ) : (
                  sources.map((source) => (
                    <div key={source} className="muted">
                      {source}
                    </div>
                  ))
                )}
              </td>
            </tr>
          );
        })}
      </DataTable>
    </Card>
  );
}
