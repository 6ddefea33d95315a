import { z } from 'zod';
import { isKind } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { withInstance } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import type { Page } from '../../model/source.js';
import type { RestLists } from './rest-lists.js';

/** Other options can hold credentials, so only those that say where the data is are let through. */
function optionsNamed(...names: string[]): z.ZodType<Record<string, string>> {
  return z
    .record(z.string(), z.unknown())
    .catch({})
    .transform((options) =>
      Object.fromEntries(
        names.flatMap((name) => (options[name] ? [[name, String(options[name])]] : [])),
      ),
    );
}

const foreignCatalog = z.object({
  name: z.string().min(1),
  catalog_type: z.literal('FOREIGN_CATALOG').optional(),
  connection_name: z.string().min(1),
  options: optionsNamed('database', 'service_name', 'dataProjectId', 'catalog', 'dataspace'),
});

const connection = z.object({
  name: z.string(),
  connection_type: z.string(),
  options: optionsNamed('host', 'port', 'projectId', 'aws_region', 'aws_account_id'),
});

/** Connections are listed only when there is a foreign catalog. */
export async function readForeignCatalogs(
  rest: RestLists,
  instance: string | undefined,
): Promise<Page<InventoryRecord>> {
  const catalogs = (await rest.read('catalogs')).flatMap(
    (entry) => foreignCatalog.safeParse(entry).data ?? [],
  );
  const { entries, notes } =
    catalogs.length > 0 ? await tryConnections(rest) : { entries: [], notes: [] };

  const connections = new Map(
    entries
      .flatMap((entry) => connection.safeParse(entry).data ?? [])
      .map((each) => [each.name.toLowerCase(), each]),
  );

  const items = catalogs.map(({ name, connection_name, options }): InventoryRecord => {
    const found = connections.get(connection_name.toLowerCase());

    return {
      kind: 'foreign_catalogs',
      name: { catalog: withInstance(name.toLowerCase(), instance) },
      content: {
        connection: connection_name,
        connectionType: found?.connection_type ?? null,
        options,
        connectionOptions: found?.options ?? {},
      },
      isStandIn: found === undefined,
    };
  });

  return { items, notes, cursor: [''] };
}

async function tryConnections(rest: RestLists): Promise<{ entries: unknown[]; notes: Note[] }> {
  try {
    return { entries: await rest.read('connections'), notes: [] };
  } catch (error) {
    if (!isKind(error, 'denied', 'missing', 'invalid')) throw error;

    const cure = 'Ask for USE CONNECTION, or describe each in federation_connection_details.';

    return { entries: [], notes: [warning('connections_unread', `${error.message} ${cure}`)] };
  }
}
