import { kebabCase } from 'es-toolkit/string';
import type { ReactNode } from 'react';
import type { TablePage } from '../../server/api-types.js';
import { Badge, GoldBadge } from '../components/badge.js';
import { ButtonLink } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { Notice } from '../components/notice.js';
import { Page } from '../components/page.js';
import { Loaded } from '../components/states.js';
import { TableLink } from '../components/table-link.js';
import { Tabs } from '../components/tabs.js';
import { useSettings, useTable } from '../data/queries.js';
import { Crumbs } from '../explorer/crumbs.js';
import {
  compareAddress,
  lineageAddress,
  tableAddress,
  useAddress,
} from '../navigation/addresses.js';
import { UnreadScopes } from '../runs/unread-scopes.js';
import { counted, inWords } from '../text/format.js';
import { splitLast } from '../text/names.js';
import { AccessTab } from './access-tab.js';
import { ColumnsTab } from './columns-tab.js';
import { ConsumersTab } from './consumers-tab.js';
import { DefinitionTab } from './definition-tab.js';
import { DetailsTab } from './details-tab.js';
import { ImpactTab } from './impact-tab.js';
import { SampleRows } from './sample-rows.js';
import { Summary } from './summary.js';
import { UsageTab } from './usage-tab.js';

export function TableView({ name }: { name: string }): ReactNode {
  const query = useTable(name);
  const table = query.data;

  return (
    <Page
      title={table?.name ?? splitLast(name).last}
      documentTitle={name}
      above={
        table?.is_listed === false ? (
          `${table.catalog}.${table.schema}`
        ) : (
          <Crumbs catalog={table?.catalog} schema={table?.schema} />
        )
      }
      lead={table?.comment}
      badges={
        table && (
          <>
            <Badge>{table.is_listed ? inWords(table.table_type) : 'Not in the map'}</Badge>
            {table.format && <Badge>{table.format}</Badge>}
            {table.group?.gold_standard === table.full_name && <GoldBadge />}
          </>
        )
      }
      actions={
        <>
          <ButtonLink href={lineageAddress(name)} icon="lineage" text="Lineage" />
          {table?.is_listed && (
            <ButtonLink href={compareAddress(name)} icon="compare" text="Compare" />
          )}
        </>
      }
    >
      <Loaded query={query}>
        {(table) => (
          <>
            <UnreadScopes scopes={table.unread} total={table.unread.length} />
            {!table.is_listed && (
              <Notice tone="accent" title="This table is known only from its reads and writes">
                No source lists it, so its columns, owner and access are unknown.
              </Notice>
            )}
            <GroupNotice table={table} />
            <Summary table={table} />
            <Sections table={table} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function GroupNotice({ table: { group } }: { table: TablePage }): ReactNode {
  if (group === null) return null;

  return (
    <Notice
      tone="accent"
      title={`One of ${counted(group.member_count, 'similar table')} in “${group.label}”`}
      action={<ButtonLink href={`/duplicates/${group.group_id}`} text="See the group" />}
    >
      {group.keeper ? (
        <>
          {group.why} Compare it with <TableLink name={group.keeper} />.
        </>
      ) : group.role === 'keep' ? (
        'This is the one to keep.'
      ) : (
        'It is no copy of the others.'
      )}
    </Notice>
  );
}

function Sections({ table }: { table: TablePage }): ReactNode {
  const asked = useAddress().get('tab');
  const hasSamples = useSettings()?.sample_rows;

  const incomplete = !table.access.is_complete && (
    <span className="warning-mark tone-warning" title="Possibly incomplete">
      <Icon name="alert" />
      <span className="unseen">, possibly incomplete</span>
    </span>
  );

  const sections = [
    {
      title: 'Columns',
      isHidden: !table.is_listed,
      count: table.columns_known ? table.columns.length : undefined,
      content: <ColumnsTab table={table} />,
    },
    {
      title: 'Definition',
      isHidden: !table.view_definition && !table.metric_view,
      content: <DefinitionTab table={table} />,
    },
    { title: 'Readers and writers', content: <ConsumersTab table={table} /> },
    { title: 'Impact', content: <ImpactTab table={table} /> },
    {
      title: 'Access',
      isHidden: !table.is_listed,
      mark: incomplete,
      content: <AccessTab table={table} />,
    },
    { title: 'Usage', isHidden: !table.is_listed, content: <UsageTab table={table} /> },
    { title: 'Details', content: <DetailsTab table={table} /> },
    {
      title: 'Sample',
      isHidden: !hasSamples || !table.is_listed,
      content: <SampleRows name={table.full_name} />,
    },
  ].filter(({ isHidden }) => !isHidden);

  const current = sections.find(({ title }) => kebabCase(title) === asked) ?? sections[0];

  return (
    <>
      <Tabs
        label="About this table"
        tabs={sections.map((section) => ({
          ...section,
          href: tableAddress(table.full_name, kebabCase(section.title)),
          isCurrent: section === current,
        }))}
      />
      {current?.content}
    </>
  );
}
