import { upperFirst } from 'es-toolkit/string';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SearchResult } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { DataTable } from '../components/data-table.js';
import { Page } from '../components/page.js';
import { Loaded } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { PAGE_SIZE, useSearch } from '../data/queries.js';
import { address, useAddress, usePaging } from '../navigation/addresses.js';
import { otherResults } from '../search/other-results.js';
import { Crumbs } from './crumbs.js';
import { TABLE_LIST } from './listings.js';

export function SearchView({ text }: { text: string }): ReactNode {
  const query = useSearch(text, PAGE_SIZE, usePaging(PAGE_SIZE).offset);

  return (
    <Page title={`Results for “${text}”`} above={<Crumbs />}>
      <Loaded query={query}>{(result) => <Results text={text} result={result} />}</Loaded>
    </Page>
  );
}

function Results({ text, result }: { text: string; result: SearchResult }): ReactNode {
  const others = otherResults(result);
  const kinds = Object.entries({ tables: result.tables, ...others });

  const asked = useAddress().get('tab');
  const [tab] = kinds.find(([kind]) => kind === asked) ??
    kinds.find(([, { total }]) => total > 0) ?? ['tables'];
  const rows = others[tab];

  return (
    <>
      <Tabs
        label="Kinds of result"
        tabs={kinds.map(([kind, { total }]) => ({
          title: upperFirst(kind),
          href: address('/explorer', { q: text, tab: kind }),
          isCurrent: kind === tab,
          count: total,
        }))}
      />
      <Card flush>
        {rows === undefined ? (
          <DataTable rows={result.tables} {...TABLE_LIST} />
        ) : (
          <DataTable
            label={upperFirst(tab)}
            rows={rows}
            columns={{
              name: ({ name, href }) => (
                <Link href={href}>
                  <code>{name}</code>
                </Link>
              ),
              'what it is': ({ note }) => <span className="muted">{note}</span>,
            }}
            empty={result.columns ? `No ${tab} found` : 'Columns and tags are still being indexed'}
          />
        )}
      </Card>
    </>
  );
}
