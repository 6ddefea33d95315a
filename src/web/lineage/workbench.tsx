import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ColumnPicker } from '../components/column-picker.js';
import { Notice, Sentences } from '../components/notice.js';
import { Failure } from '../components/states.js';
import { consumerAddress, lineageAddress, useAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';
import { Canvas } from './canvas.js';
import { drawGraph } from './drawing.js';
import { EdgeList } from './edge-list.js';
import { EdgePanel } from './edge-panel.js';
import { handleOf, type LineageEdge, type LineageNode } from './graph.js';
import { useEdges } from './use-edges.js';

interface Props {
  focus: LineageNode;
  columns?: string[];
  gaps?: string[];
  ownEdges?: LineageEdge[];
}

export function Workbench({ focus, columns = [], gaps = [], ownEdges = [] }: Props): ReactNode {
  const address = useAddress();
  const column = focus.kind === 'consumer' ? undefined : address.get('column');
  const isTrace = column !== undefined;

  const opened = {
    upstream: address.params.getAll('upstream'),
    downstream: address.params.getAll('downstream'),
  };
  const { index, isTruncated, isLoading, error, retry } = useEdges({
    focus,
    ownEdges,
    column,
    opened,
  });

  const selected = index.edges.find(
    ({ source, target, kind }) =>
      source.key === address.get('from') &&
      target.key === address.get('to') &&
      kind === (address.get('kind') ?? kind),
  );

  const graph = drawGraph(index, { focus, isTrace, opened, selected });
  const undrawn = index.edges.length - graph.edges.length;

  const select = (edge: LineageEdge | undefined): void =>
    address.change(
      { from: edge?.source.key, to: edge?.target.key, kind: edge?.kind },
      { replace: true },
    );

  const [, lastOpened] =
    [...address.params].findLast(([key]) => key === 'upstream' || key === 'downstream') ?? [];
  const latest = graph.nodes.find((node) => handleOf(node) === lastOpened) ?? focus;
  const start =
    focus.kind === 'consumer' ? consumerAddress(focus.consumer) : lineageAddress(focus.name);

  return (
    <>
      {gaps.length > 0 && (
        <Notice tone="warning" title="Some lineage may be missing">
          <Sentences items={gaps} />
        </Notice>
      )}
      {isTruncated && (
        <Notice tone="warning" title="This trace may go further">
          Only its nearest hops are listed. `lakemap lineage TABLE --column COLUMN` gives them all.
        </Notice>
      )}
      {error && <Failure error={error} retry={retry} />}
      <div className="workbench card">
        <div className="graph-side stack">
          {columns.length > 0 && (
            <ColumnPicker
              label="Trace a column"
              columns={columns}
              value={column}
              onPick={(column) =>
                address.change({ column, upstream: undefined, downstream: undefined })
              }
            />
          )}
          <div className="row spread">
            <h2 aria-live="polite">
              {isLoading ? 'Loading…' : `${counted(graph.edges.length, 'edge')} drawn`}
            </h2>
            {(lastOpened || column) && <Link href={start}>Reset</Link>}
          </div>
          {graph.edges.length === 0 && !isLoading && !error && (
            <p className="muted">
              {column
                ? 'Nothing was seen to feed this column or to use it.'
                : 'Nothing was seen to feed it or to use it.'}
            </p>
          )}
          <EdgeList key={column} edges={index.edges} selected={selected} onSelect={select} />
          <p className="small muted">
            {undrawn > 0 && `${counted(undrawn, 'more edge')} can be drawn from this list. `}
            Select an edge for its SQL, a node to centre on it, or a <b>+</b> to go further. No data
            moves along a dashed edge, and a dotted one is only possible.
          </p>
        </div>
        <div className="graph-main">
          <div className="graph-canvas">
            <Canvas
              graph={graph}
              focus={focus}
              anchor={selected ? index.farEndOf(selected) : latest}
              isTrace={isTrace}
              selected={selected}
              onSelect={select}
            />
          </div>
          {selected && <EdgePanel edge={selected} onClose={() => select(undefined)} />}
        </div>
      </div>
    </>
  );
}
