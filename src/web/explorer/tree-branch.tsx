// biome-ignore-all lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active item.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree takes the keys.
import { useInfiniteQuery } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import { navigate } from 'wouter/use-browser-location';
import type { CatalogEntry, Paged, TableEntry } from '../../server/api-types.js';
import { Icon, iconOfType } from '../components/icon.js';
import { get } from '../data/client.js';
import { address, tableAddress } from '../navigation/addresses.js';
import { formatCount } from '../text/format.js';

const ROUTES = ['/catalogs', '/schemas', '/tables'];
const PAGE_SIZE = 100;

/** A catalog, a schema or a table. */
type Entry = { name: string } & Partial<CatalogEntry & TableEntry>;

export interface TreeState {
  /** The path of the selection: none, or a catalog, then perhaps a schema, then a table. */
  place: string[];
  table: Pick<TableEntry, 'full_name' | 'table_type'> | undefined;
  open: ReadonlySet<string>;
  /** The item that the keys act on. */
  active: string | undefined;
  setIsOpen(id: string, isOpen: boolean): void;
  setActive(id: string | undefined): void;
}

interface Props {
  tree: TreeState;
  path: string[];
}

/** Names match without regard to case, and an element's id can hold no space. */
export function itemId(path: string[]): string {
  return ['tree', ...path.map((part) => encodeURIComponent(part.toLowerCase()))].join('/');
}

/** The children of a catalog or a schema, read when it is opened. */
export function Branch({ tree, path }: Props): ReactNode {
  const [catalog, schema] = path;
  const route = ROUTES[path.length] ?? '';

  const query = useInfiniteQuery({
    queryKey: [route, 'tree', path],
    queryFn: ({ pageParam, signal }) =>
      get<Paged<Entry>>(route, { catalog, schema, offset: pageParam, limit: PAGE_SIZE }, signal),
    initialPageParam: 0,
    getNextPageParam: ({ offset, limit, total }) =>
      offset + limit < total ? offset + limit : null,
  });

  // Each state of a branch, such as loading, is an item too, so that the keys can reach it.
  const status = (text: string, onChoose?: () => void): ReactNode => (
    <div
      id={`${itemId(path)}/`}
      role="treeitem"
      className={`inline tight ${onChoose ? 'accent' : 'muted'}`}
      aria-level={path.length + 1}
      data-active={tree.active === `${itemId(path)}/`}
      onClick={() => onChoose?.()}
    >
      <span className="twisty" />
      {text}
    </div>
  );

  if (query.data === undefined)
    return query.isError ? status('Could not load. Try again', query.refetch) : status('Loading…');

  const entries = query.data.pages.flatMap(({ items }) => items);
  const total = query.data.pages[0]?.total ?? 0;
  const lastId = itemId([...path, entries.at(-1)?.name ?? '']);

  // The selected item is shown even if its page has not been loaded.
  const wanted = tree.place[path.length];
  const isKnown = tree.place.length < ROUTES.length || tree.table !== undefined;
  const holdsSelection =
    wanted !== undefined && isKnown && itemId(tree.place.slice(0, path.length)) === itemId(path);

  if (
    holdsSelection &&
    query.hasNextPage &&
    !entries.some(({ name }) => itemId([name]) === itemId([wanted]))
  ) {
    const { full_name, table_type } = tree.table ?? {};
    entries.unshift({ name: wanted, full_name, table_type });
  }

  const showMore = (): void => {
    tree.setActive(lastId);
    void query.fetchNextPage();
  };

  return (
    <>
      {entries.map((entry, index) => (
        <Item
          key={entry.name}
          tree={tree}
          path={[...path, entry.name]}
          entry={entry}
          position={index + 1}
          total={total}
        />
      ))}
      {total === 0 && status('Nothing in the map')}
      {query.hasNextPage &&
        status(`Show more (${formatCount(total - entries.length)} left)`, showMore)}
    </>
  );
}

interface ItemProps extends Props {
  entry: Entry;
  position: number;
  total: number;
}

function Item({ tree, path, entry, position, total }: ItemProps): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const id = itemId(path);
  const [catalog, schema] = path;
  const isTable = path.length === ROUTES.length;
  const isOpen = tree.open.has(id);
  const isSelected = id === itemId(tree.place);

  useEffect(() => {
    if (isSelected) element.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);

  const choose = (event: MouseEvent): void => {
    const onlyToggles = !isTable && (isSelected || (event.target as Element).closest('.twisty'));

    tree.setActive(id);
    if (onlyToggles) tree.setIsOpen(id, !isOpen);
    else
      navigate(
        isTable ? tableAddress(entry.full_name ?? '') : address('/explorer', { catalog, schema }),
      );
  };

  return (
    <>
      <div
        ref={element}
        id={id}
        role="treeitem"
        className="inline tight"
        aria-level={path.length}
        aria-posinset={position}
        aria-setsize={total}
        aria-expanded={isTable ? undefined : isOpen}
        aria-selected={isSelected}
        data-active={id === tree.active}
        title={entry.name}
        onClick={choose}
      >
        <span className="twisty">{!isTable && <Icon name="chevron" />}</span>
        <Icon
          name={isTable ? iconOfType(entry.table_type ?? null) : schema ? 'folder' : 'catalog'}
        />
        <span className="grow clipped">{entry.name}</span>
        {entry.is_unread && (
          <span className="warning-mark tone-warning">
            <Icon name="alert" />
            <span className="unseen">, not fully read</span>
          </span>
        )}
        {entry.table_count !== undefined && (
          <span className="small muted">
            {formatCount(entry.table_count)}
            <span className="unseen"> tables</span>
          </span>
        )}
      </div>
      {isOpen && !isTable && <Branch tree={tree} path={path} />}
    </>
  );
}
