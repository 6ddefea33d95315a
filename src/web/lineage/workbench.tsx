import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { GraphEdge, NodeDetails } from '../../server/api-types.js';
import { Notice, Sentences } from '../components/notice.js';
import { Failure } from '../components/states.js';
import { lineageAddress, useAddress } from '../navigation/addresses.js';
import { counted } from '../text/format.js';
import { Canvas } from './canvas.js';
import { EdgeList } from './edge-list.js';
import { EdgePanel } from './edge-panel.js';
import { useGraph } from './use-graph.js';

export function Workbench({ focus }: { focus: NodeDetails }): ReactNode {
  const address = useAddress();
  const column = address.get('column');
  const { graph, isLoading, isTruncated, error, retry } = useGraph(focus, column);

  const selected = graph.edges.find(
    ({ source, target, kind }) =>
      source.key === address.get('from') &&
      target.key === address.get('to') &&
      kind === (address.get('kind') ?? kind),
  );

  const select = (edge: GraphEdge | undefined): void =>
    address.change(
      { from: edge?.source.key, to: edge?.target.key, kind: edge?.kind },
      { replace: true },
    );

  const [, opened] =
    [...address.params].findLast(([key]) => key === 'upstream' || key === 'downstream') ?? [];
  const latest = graph.nodes.find(({ name }) => name === opened) ?? focus;

  return (
    <>
      {focus.gaps.length > 0 && (
        <Notice tone="warning" title="Some lineage may be missing">
          <Sentences items={focus.gaps} />
        </Notice>
      )}
      {isTruncated && (
        <Notice tone="warning" title="This column goes further than is drawn">
          Select the column in another table to follow it on from there.
        </Notice>
      )}
      {error && <Failure error={error} retry={retry} />}
      <div className="workbench card">
        <div className="graph-side stack">
          {focus.columns.length > 0 && (
            <label className="field">
              <span>Trace a column</span>
              <select
                value={column ?? ''}
                onChange={(event) => address.change({ column: event.target.value || undefined })}
              >
                <option value="">The whole table</option>
                {[...new Set([...focus.columns, column ?? []].flat())].map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
          )}
          <div className="row spread">
            <h2 aria-live="polite">
              {isLoading ? 'Loading…' : `${counted(graph.edges.length, 'edge')} drawn`}
            </h2>
            {(opened || column) && <Link href={lineageAddress(focus.name)}>Reset</Link>}
          </div>
          {graph.edges.length === 0 && !isLoading && !error && (
            <p className="muted">
              {column
                ? 'No column lineage was found for this column.'
                : 'Nothing was seen to feed it or to be made from it.'}
            </p>
          )}
          <EdgeList edges={graph.edges} selected={selected} onSelect={select} />
          <p className="small muted">
            Select an edge for its SQL, a table to centre on it, or a <b>+</b> to go further. No
            data moves along a dashed edge.
          </p>
        </div>
        <div className="graph-main">
          <div className="graph-canvas">
            <Canvas
              graph={graph}
              focus={focus}
              latest={latest}
              isTrace={column !== undefined}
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
