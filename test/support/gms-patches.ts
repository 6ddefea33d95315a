// JSON Patch as DataHub applies it: each list becomes a tree of maps, by the keys of its items.

const KEYS_OF_OLD = {
  globalTags: { tags: ['tag'] },
  glossaryTerms: { terms: ['urn'] },
  ownership: { owners: ['owner', 'type'] },
  structuredProperties: { properties: ['propertyUrn'] },
};

const FIXED_KEYS = {
  datasetProperties: {},
  siblings: { siblings: [''] },
  upstreamLineage: {
    upstreams: ['dataset'],
    fineGrainedLineages: ['transformOperation', 'downstream', 'query', 'upstream'],
  },
};

/** Throws if the server could not apply it. An old server knows no `arrayPrimaryKeys`. */
export function applyPatch(aspectName, held, body, { isOld }) {
  const { patch, arrayPrimaryKeys } = Array.isArray(body) ? { patch: body } : body;
  if (isOld && arrayPrimaryKeys) throw new Error('A patch must be a list');

  const keys = arrayPrimaryKeys ?? FIXED_KEYS[aspectName] ?? (isOld && KEYS_OF_OLD[aspectName]);
  if (!keys) throw new Error(`${aspectName} cannot be patched so`);

  const aspect = structuredClone(held ?? {});
  if (aspectName === 'upstreamLineage')
    aspect.fineGrainedLineages = (aspect.fineGrainedLineages ?? []).flatMap(toPairs);

  const lists = Object.entries(keys).map(([list, names]) => [
    list,
    new Map((aspect[list] ?? []).map((item) => [JSON.stringify(keyOf(item, names)), item])),
  ]);

  for (const operation of patch) apply(operation, aspect, new Map(lists), keys);
  for (const [list, items] of lists) aspect[list] = [...items.values()];

  if (aspectName === 'upstreamLineage')
    aspect.fineGrainedLineages = aspect.fineGrainedLineages.map(fromPair);

  return aspect;
}

function apply({ op, path, value }, aspect, lists, keys) {
  if (op !== 'add' && op !== 'remove') throw new Error(`Unsupported operation ${op}`);

  const [, member, ...key] = path
    .split('/')
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));

  if (!lists.has(member)) {
    if (key.length > 0) aspect[member] ??= {};
    const [owner, name] = key.length > 0 ? [aspect[member], key[0]] : [aspect, member];

    if (op === 'add') owner[name] = value;
    else delete owner[name];

    return;
  }

  const names = keys[member];
  if (key.length !== names.length) throw new Error(`${path} does not have the keys ${names}`);
  if (op === 'remove') return lists.get(member).delete(JSON.stringify(key));

  const item =
    member === 'fineGrainedLineages'
      ? { ...value, ...Object.fromEntries(names.map((name, index) => [name, key[index]])) }
      : value;
  if (String(keyOf(item, names)) !== String(key)) throw new Error(`${path} is not its value's key`);

  lists.get(member).set(JSON.stringify(key), item);
}

function keyOf(item, names) {
  return names.map((name) =>
    name === '' ? item : (name.split('\u241f').reduce((at, part) => at?.[part], item) ?? ''),
  );
}

function toPairs({ upstreams, downstreams: [downstream], ...rest }) {
  const { transformOperation = 'NONE', query = 'NONE', confidenceScore } = rest;

  return upstreams.map((upstream) => ({
    transformOperation,
    downstream,
    query,
    upstream,
    confidenceScore,
  }));
}

function fromPair({ upstream, downstream, query, ...rest }) {
  return {
    upstreamType: 'FIELD_SET',
    upstreams: [upstream],
    downstreamType: 'FIELD',
    downstreams: [downstream],
    ...(query !== 'NONE' && { query }),
    ...rest,
  };
}
