import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chunk } from 'es-toolkit/array';
import { z } from 'zod';
import { LakemapError, recover } from '../../../model/errors.js';
import type { Access } from '../../../model/probe.js';
import type { ListPage, RestList, RestLists } from '../../databricks/rest-lists.js';
import type { ExportFolder } from '../config.js';
import { readJsonFile } from '../json-file.js';

const entries = z.array(z.unknown());

/** The CLI's command for each list, and the member of the API's reply that holds its entries. */
const LISTS: Record<RestList, { command: string; member: string }> = {
  catalogs: { command: 'catalogs list', member: 'catalogs' },
  connections: { command: 'connections list', member: 'connections' },
  dashboards: { command: 'lakeview list --show-trashed', member: 'dashboards' },
  queries: { command: 'queries list', member: 'results' },
  genie_spaces: { command: 'genie list-spaces', member: 'spaces' },
};

const ENTRIES_PER_PAGE = 1000;

export function savedListFile(list: RestList): string {
  return `rest/${list}.json`;
}

/** `rest/<list>.json`, as Databricks' CLI prints it or as the API returns it. */
export class SavedLists implements RestLists {
  readonly #folder: ExportFolder;

  constructor(folder: ExportFolder) {
    this.#folder = folder;
  }

  /** Connections say where foreign catalogs lead, so a broken list of them makes both unreadable. */
  async accessTo(list: RestList): Promise<Access> {
    const own = await this.#accessToFile(list);
    if (list !== 'catalogs' || own.state !== 'readable') return own;

    const connections = await this.#accessToFile('connections');

    return connections.state === 'unreadable' ? connections : own;
  }

  #accessToFile(list: RestList): Promise<Access> {
    const cure = `Save \`databricks ${LISTS[list].command} --output json\` as ${savedListFile(list)}.`;

    return this.read(list).then(
      () => ({ state: 'readable' }),
      recover(['missing', 'invalid'], ({ kind, message }) => ({
        state: kind === 'missing' ? 'absent' : 'unreadable',
        problem: message,
        cure,
        isBroken: kind === 'invalid',
      })),
    );
  }

  /** A token is the number of a page. */
  async *pages(list: RestList, token = '0'): AsyncGenerator<ListPage> {
    const pages = chunk(await this.read(list), ENTRIES_PER_PAGE);

    for (const [index, entries] of pages.entries()) {
      const next = index + 1 < pages.length ? String(index + 1) : undefined;

      if (index >= Number(token)) yield { entries, next };
    }
  }

  async read(list: RestList): Promise<unknown[]> {
    const label = savedListFile(list);
    const { path } = this.#folder;

    if (!existsSync(join(path, label)))
      throw new LakemapError('missing', `${path} has no ${label}.`);

    // The API leaves an empty list out. Only the list of catalogs is never empty.
    const listed = list === 'catalogs' ? entries : entries.default([]);
    const { member } = LISTS[list];

    const page = z
      .strictObject({ [member]: listed, next_page_token: z.literal('').nullish() })
      .transform((reply) => reply[member] as unknown[]);

    const saved = entries.or(page).safeParse(await readJsonFile(this.#folder, label));
    if (saved.success) return saved.data;

    throw new LakemapError('invalid', `${label} is not a whole list of ${list}.`);
  }
}
