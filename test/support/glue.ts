import { catalogOf, FakeAws, glueTable, OTHER, OWN } from './fake-aws.js';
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

export const [HUB, READER] = [role(OWN, 'Hub'), role(OTHER, 'Reader')];
export const CHAIN = [HUB, { RoleArn: READER, ExternalId: 'external-marker' }];

/** Two accounts with a table each. The second is reached through both roles of `CHAIN`. */
export async function withRoles(keys, env = {}) {
  const { aws, project } = await withGlue(keys, env, { retries: { attempts: 2 } });

  aws.roles
    .set(HUB, { trusts: 'root' })
    .set(READER, { trusts: HUB, externalId: 'external-marker' });
  aws.database('db', [glueTable('ours')]).database('db', [glueTable('theirs')], { account: OTHER });

  return { aws, project };
}
