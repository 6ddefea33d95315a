import type { ReactNode } from 'react';
import type { ConsumerGraph, GroupsPage, NodeDetails } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { isWebAddress } from '../components/consumer-link.js';
import { ButtonLink } from '../components/controls.js';
import { Icon } from '../components/icon.js';
import { Page } from '../components/page.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { TableLinks } from '../components/table-link.js';
import { useApi } from '../data/queries.js';
import { lineageAddress, tableAddress, useAddress } from '../navigation/addresses.js';
import { formatCount, inWords } from '../text/format.js';
import { consumerNode, edgesOfConsumer } from './graph.js';
import { StartPicker } from './start-picker.js';
import { Workbench } from './workbench.js';

const KINDS = {
  table: 'Table',
  missing: 'Not in the map',
  location: 'Location',
  external: 'In another system',
};

export function LineagePage(): ReactNode {
  const [name, id, kind, workspace] = ['name', 'consumer', 'type', 'workspace'].map(
    useAddress().get,
  );

  if (name) return <LineageOf key={name} name={name} />;

  return id ? <ConsumerLineage key={id} id={id} kind={kind} workspace={workspace} /> : <Start />;
}

function LineageOf({ name }: { name: string }): ReactNode {
  const query = useApi<NodeDetails>('/lineage/node', { name });
  const node = query.data;

  return (
    <Page
      className="lineage"
      title={node?.name ?? name}
      documentTitle={`Lineage of ${name}`}
      badges={
        node && (
          <>
            <Badge>
              {node.kind === 'table' && node.type ? inWords(node.type) : KINDS[node.kind]}
            </Badge>
            <span className="muted">
              {formatCount(node.upstream_count)} upstream, {formatCount(node.downstream_count)}{' '}
              downstream
              {node.reader_count > 0 && `, ${formatCount(node.reader_count)} only reading`}
            </span>
          </>
        )
      }
      actions={
        <>
          <StartPicker />
          {node?.has_page && (
            <ButtonLink href={tableAddress(node.name)} icon="table" text="Open table" />
          )}
        </>
      }
    >
      <Loaded query={query}>
        {(focus) => <Workbench focus={focus} columns={focus.columns} gaps={focus.gaps} />}
      </Loaded>
    </Page>
  );
}

function ConsumerLineage(asked: { id: string; kind?: string; workspace?: string }): ReactNode {
  const query = useApi<ConsumerGraph>('/lineage/consumer', asked);
  const consumer = query.data?.consumer;
  const title = consumer?.name ?? asked.id;

  const facts = [
    consumer?.owner && `Owned by ${consumer.owner}`,
    consumer?.workspace && `Workspace ${consumer.workspace}`,
  ];

  return (
    <Page
      className="lineage"
      title={title}
      documentTitle={`Lineage of ${title}`}
      badges={
        consumer && (
          <>
            <Badge>{inWords(consumer.kind)}</Badge>
            {consumer.is_deleted && <Badge>Deleted</Badge>}
            <span className="muted">{facts.filter(Boolean).join(' · ')}</span>
          </>
        )
      }
      actions={
        <>
          <StartPicker />
          {isWebAddress(consumer?.url) && (
            <a className="button" href={consumer.url} target="_blank" rel="noreferrer">
              <Icon name="external" />
              Open
            </a>
          )}
        </>
      }
    >
      <Loaded query={query}>
        {(graph) => (
          <Workbench focus={consumerNode(graph.consumer)} ownEdges={edgesOfConsumer(graph)} />
        )}
      </Loaded>
    </Page>
  );
}

function Start(): ReactNode {
  const groups = useApi<GroupsPage>('/groups', { sort: 'copies', limit: 6 }).data?.items ?? [];

  return (
    <Page
      title="Lineage"
      lead="Where a table’s data comes from and where it goes, down to the column and the SQL."
    >
      <EmptyCard title="Choose where to start" icon="lineage">
        <div className="starter">
          <StartPicker />
          {groups.length > 0 && (
            <div>
              <h2 className="small muted">Or one of the most copied</h2>
              <TableLinks
                names={groups.map(({ gold_standard }) => gold_standard)}
                addressOf={lineageAddress}
              />
            </div>
          )}
        </div>
      </EmptyCard>
    </Page>
  );
}
