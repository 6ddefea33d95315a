import { catalogOf, FakeAws, OTHER, OWN } from './fake-aws.js';
import { Project } from './project.js';

export const [HERE, THERE] = [catalogOf(OWN), catalogOf(OTHER)];

/** A fake AWS, and a project that reads it. */
export async function withGlue(keys = {}, env = {}, topLevel = {}) {
  const aws = await FakeAws.start();

  return { aws, project: new Project(env).useGlue(aws, keys, topLevel) };
}

export function codesOf({ warnings }) {
  return warnings.map(({ code }) => code);
}

export function role(account, name) {
  return `arn:aws:iam::${account}:role/${name}`;
}

/** A reply of GetDataflowGraph in which every source feeds every sink, through one transform. */
export function dataflow(sources, sinks) {
  const node = (NodeType) => (args, index) => ({
    Id: `${NodeType}${index}`,
    NodeType,
    Args: Object.entries(args).map(([Name, Value]) => ({ Name, Value })),
  });

  const [from, to] = [sources.map(node('DataSource')), sinks.map(node('DataSink'))];

  return {
    DagNodes: [...from, node('Join')({}, 0), ...to],
    DagEdges: [
      ...from.map(({ Id }) => ({ Source: Id, Target: 'Join0' })),
      ...to.map(({ Id }) => ({ Source: 'Join0', Target: Id })),
      { Source: 'skipped', Target: 'Join0' },
    ],
  };
}
