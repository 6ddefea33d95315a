import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LakemapError, recover } from '../../../model/errors.js';
import type { Access } from '../../../model/probe.js';
import type { RestList, RestLists } from '../../databricks/rest-lists.js';
import type { ExportFolder } from '../config.js';
import { readJsonFile } from '../json-file.js';

const entries = z.array(z.unknown());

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
    const cure = `Save \`databricks ${list} list --output json\` as ${savedListFile(list)}.`;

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

  async read(list: RestList): Promise<unknown[]> {
    const label = savedListFile(list);
    const { path } = this.#folder;

    if (!existsSync(join(path, label)))
      throw new LakemapError('missing', `${path} has no ${label}.`);

    // The API leaves an empty list out. Every metastore has catalogs, but it may have no connection.
    const listed = list === 'connections' ? entries.default([]) : entries;

    const page = z
      .strictObject({ [list]: listed, next_page_token: z.literal('').nullish() })
      .transform((reply) => reply[list] as unknown[]);

    const saved = entries.or(page).safeParse(await readJsonFile(this.#folder, label));
    if (saved.success) return saved.data;

    throw new LakemapError('invalid', `${label} is not a whole list of ${list}.`);
  }
}
