import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { GroupsPage, NodeDetails } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { ButtonLink } from '../components/controls.js';
import { Page } from '../components/page.js';
import { EmptyCard, Loaded } from '../components/states.js';
import { TableLinks } from '../components/table-link.js';
import { useApi } from '../data/queries.js';
import { lineageAddress, tableAddress, useAddress } from '../navigation/addresses.js';
import { TablePicker } from '../search/table-picker.js';
import { formatCount, inWords } from '../text/format.js';
import { Workbench } from './workbench.js';

const KINDS = {
  table: 'Table',
  missing: 'Not in the map',
  location: 'Location',
  external: 'In another system',
};

export function LineagePage(): ReactNode {
  const name = useAddress().get('name');

  return name ? <LineageOf key={name} name={name} /> : <Start />;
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
            </span>
          </>
        )
      }
      actions={
        <>
          <TablePicker label="Go to another table" onPick={centreOn} />
          {node?.kind === 'table' && (
            <ButtonLink href={tableAddress(node.name)} icon="table" text="Open table" />
          )}
        </>
      }
    >
      <Loaded query={query}>{(focus) => <Workbench focus={focus} />}</Loaded>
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
      <EmptyCard title="Choose a table to start from" icon="lineage">
        <div className="starter">
          <TablePicker label="Find a table" onPick={centreOn} />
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

function centreOn(name: string): void {
  navigate(lineageAddress(name));
}
