import type { ReactNode } from 'react';
import type { Paged, SchemaGroup } from '../../server/api-types.js';
import { Checkbox } from '../components/controls.js';
import { DataTable } from '../components/data-table.js';
import { NameList } from '../components/long-list.js';
import { Pager } from '../components/pager.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { post } from '../data/client.js';
import { usePagedApi } from '../data/queries.js';
import { address, useAddress } from '../navigation/addresses.js';
import { counted, formatPercent } from '../text/format.js';
import { partsOf } from '../text/names.js';
import { DismissalLine, DismissButton, RestoreButton } from './dismissal.js';
import { TagBadge } from './tags.js';

export function SchemaGroups(): ReactNode {
  const { get, change } = useAddress();
  const showsAll = get('all') === 'true';
  const query = usePagedApi<Paged<SchemaGroup>>('/schema-groups', { all: showsAll || undefined });

  return (
    <>
      <div className="row spread">
        <p className="strong" role="status">
          {query.data && `${counted(query.data.total, 'group')} of schemas`}
        </p>
        <Checkbox
          label="Include those that are dismissed or alike by design"
          isChecked={showsAll}
          onChange={(isOn) => change({ all: isOn || undefined, page: undefined })}
        />
      </div>
      <Loaded query={query}>
        {(page) => (
          <>
            {page.total === 0 && (
              <EmptyCard title="No duplicate schemas to show" icon="check">
                Two schemas are listed when most of their tables have a duplicate in the other.
              </EmptyCard>
            )}
            {page.items.map((group) => (
              <SchemaCard key={group.schemas.join()} group={group} />
            ))}
            <Pager of={page} />
          </>
        )}
      </Loaded>
    </>
  );
}

function SchemaCard({ group }: { group: SchemaGroup }): ReactNode {
  const { label, schemas, pairs, dismissal } = group;

  // A large group comes with only its best pairs.
  const others = schemas.filter(
    (name) => !pairs.some((pair) => pair.schema_a === name || pair.schema_b === name),
  );

  const dismiss = (rationale: string): Promise<unknown> =>
    post('/duplicates/dismiss', {
      group_key: `sg:${schemas.join(',')}`,
      group_type: 'schema',
      rationale,
    });

  return (
    <article className="card" aria-label={label}>
      <div className="card-head">
        <div className="row">
          <h2>{label}</h2>
          <span className="muted">{counted(schemas.length, 'schema')}</span>
          {group.tags.map((tag) => (
            <TagBadge key={tag} tag={tag} />
          ))}
        </div>
        <div className="row">
          {dismissal ? (
            <RestoreButton
              path={`/duplicates/dismiss/${encodeURIComponent(dismissal.group_key)}`}
            />
          ) : (
            <DismissButton label={label} dismiss={dismiss} />
          )}
        </div>
      </div>
      {dismissal && <DismissalLine note={dismissal} />}
      <DataTable
        label={`Schemas in ${label}`}
        numeric={['tables alike', 'columns alike']}
        className="schema-pairs"
        rows={pairs}
        columns={{
          schema: (pair) => schemaCell(group, pair.schema_a, pair.only_a),
          'is like': (pair) => schemaCell(group, pair.schema_b, pair.only_b),
          'tables alike': (pair) => formatPercent(pair.table_similarity),
          'columns alike': (pair) => formatPercent(pair.column_similarity),
        }}
      />
      {others.length > 0 && (
        <details className="group-more">
          <summary>{counted(others.length, 'more schema')}</summary>
          <NameList names={others} noun="schema" />
        </details>
      )}
    </article>
  );
}

function schemaCell(group: SchemaGroup, name: string, only: string[]): ReactNode {
  const [catalog, schema] = partsOf(name);

  return (
    <>
      <TableLink name={name} href={address('/explorer', { catalog, schema })} />
      <div className="small muted">{counted(group.table_counts[name] ?? 0, 'table')}</div>
      {only.length > 0 && (
        <details className="small">
          <summary>Tables that are only here</summary>
          <NameList names={only} noun="table" />
        </details>
      )}
    </>
  );
}
