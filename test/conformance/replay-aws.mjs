import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves a case's recorded AWS replies: the first whose request is a subset of the real one. */
export async function replayAws() {
  const replay = { entries: [] };

  const server = createServer(async (request, response) => {
    const { operation, input } = parse(request, Buffer.concat(await request.toArray()).toString());
    const entry = replay.entries.find(
      (each) => each.operation === operation && isSubset(each.request, input),
    );

    if (entry === undefined)
      return response.writeHead(400).end('{"__type":"EntityNotFoundException"}');

    const { Body, TagSet } = entry.response;
    const tags = TagSet?.map(
      ({ Key, Value }) => `<Tag><Key>${Key}</Key><Value>${Value}</Value></Tag>`,
    );

    return response
      .writeHead(200, { etag: '"1"' })
      .end(
        Body ??
          (tags
            ? `<Tagging><TagSet>${tags.join('')}</TagSet></Tagging>`
            : JSON.stringify(entry.response)),
      );
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(replay, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}

function parse({ method, url, headers }, body) {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');

  if (method === 'POST') {
    return {
      operation: (headers['x-amz-target'] ?? pathname).split(/[./]/).at(-1),
      input: body.startsWith('{') ? JSON.parse(body) : {},
    };
  }

  const [, Bucket, ...key] = decodeURIComponent(pathname).split('/');
  const Key = key.join('/');
  const tagging = Key ? 'GetObjectTagging' : 'GetBucketTagging';

  return { operation: searchParams.has('tagging') ? tagging : 'GetObject', input: { Bucket, Key } };
}

function isSubset(part, whole) {
  if (typeof part !== 'object' || part === null) return part === whole;

  return (
    whole !== undefined && Object.entries(part).every(([key, value]) => isSubset(value, whole[key]))
  );
}
