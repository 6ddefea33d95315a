import { z } from 'zod';
import { recover } from '../../model/errors.js';
import type { InventoryRecord } from '../../model/inventory.js';
import { CONNECTIONS_UNREAD } from '../../model/links.js';
import { withInstance } from '../../model/names.js';
import { type Note, warning } from '../../model/notes.js';
import type { Page } from '../../model/reads.js';
import { platformOfType } from '../../model/remote-platforms.js';
import type { ReadSettings } from './config/reads.js';
import type { RestLists } from './rest-lists.js';

const CONNECTIONS_CURE =
  'Ask for USE CONNECTION, or describe each in federation_connection_details.';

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

const foreignCatalog = z
  .object({
    name: z.string().min(1),
    catalog_type: z.literal('FOREIGN_CATALOG').optional(),
    connection_name: z.string().catch(''),
    options: optionsNamed('database', 'service_name', 'dataProjectId', 'catalog', 'dataspace'),
  })
  .refine(
    ({ catalog_type, connection_name }) => catalog_type !== undefined || connection_name !== '',
  );

const connectionOptions = optionsNamed('host', 'port', 'projectId', 'aws_region', 'aws_account_id');

const connection = z
  .object({
    name: z.string(),
    connection_type: z.string(),
    options: z.record(z.string(), z.unknown()).catch({}),
  })
  .transform(({ options, ...rest }) => ({
    ...rest,
    options: connectionOptions.parse(options),
    hasOptions: Object.keys(options).length > 0,
  }));

/** Connections are listed only when there is a foreign catalog. */
export async function readForeignCatalogs(
  rest: RestLists,
  { filters }: ReadSettings,
): Promise<Page<InventoryRecord>> {
  const catalogs = (await rest.read('catalogs')).flatMap(
    (entry) => foreignCatalog.safeParse(entry).data ?? [],
  );
  const notes: Note[] = [];

  const noteUnread = recover(['denied', 'missing', 'invalid'], ({ message }) => {
    notes.push(warning(CONNECTIONS_UNREAD, `${message} ${CONNECTIONS_CURE}`));

    return [];
  });
  const entries = catalogs.length > 0 ? await rest.read('connections').catch(noteUnread) : [];

  const connections = new Map(
    entries
      .flatMap((entry) => connection.safeParse(entry).data ?? [])
      .map((each) => [each.name.toLowerCase(), each]),
  );

  const items = catalogs.map(({ name, connection_name, options }): InventoryRecord => {
    const found = connections.get(connection_name.toLowerCase());

    return {
      kind: 'foreign_catalogs',
      name: { catalog: withInstance(name.toLowerCase(), filters.instance) },
      content: {
        connection: connection_name,
        connectionType: found?.connection_type ?? null,
        options,
        connectionOptions: found?.options ?? {},
      },
      isIncomplete: isReduced(options, found),
    };
  });

  return { items, notes, cursor: [''] };
}

/** Whether an entry lacks the options that locate the data, as it does for a reader with few grants. */
function isReduced(
  catalogOptions: Record<string, string>,
  found: z.output<typeof connection> | undefined,
): boolean {
  if (found === undefined) return true;

  const { databaseOption } = platformOfType(found.connection_type) ?? {};
  const lacksDatabase =
    databaseOption !== undefined && catalogOptions[databaseOption] === undefined;

  return !found.hasOptions || (lacksDatabase && found.options.projectId === undefined);
}
