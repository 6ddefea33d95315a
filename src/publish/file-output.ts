import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, type FileHandle, mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private-files.js';
import { LakemapError, messageOf } from '../model/errors.js';

const DRAFT = '.partial';

/** A file that is written as a stream, and takes the place of the last one only when it is whole. */
export class FileOutput {
  readonly #path: string;
  readonly #draft: string;
  readonly #isPrivate: boolean;
  #handle: FileHandle | undefined;

  /** Outside the home, the file is often for another user's program to load. */
  constructor(path: string, home: string | undefined) {
    this.#isPrivate = home !== undefined && resolve(path).startsWith(resolve(home) + sep);
    this.#path = path;
    this.#draft = `${path}.${randomUUID()}${DRAFT}`;
  }

  async check(): Promise<string> {
    let folder = dirname(this.#path);
    while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);

    await this.#explained(async () => {
      if (!(await stat(folder)).isDirectory()) throw new Error(`${folder} is no folder`);
      if (existsSync(this.#path) && (await stat(this.#path)).isDirectory())
        throw new Error('it is a folder');

      await access(folder, constants.W_OK);
    });

    return `${this.#path} can be written.`;
  }

  open(): Promise<void> {
    return this.#explained(async () => {
      await mkdir(dirname(this.#path), {
        recursive: true,
        mode: this.#isPrivate ? PRIVATE_FOLDER : 0o777,
      });
      await this.#removeAbandonedDrafts();

      this.#handle = await open(this.#draft, 'wx', this.#isPrivate ? PRIVATE_FILE : 0o666);
    });
  }

  write(text: string): Promise<void> {
    return this.#explained(async () => this.#handle?.appendFile(text));
  }

  close(isWhole: boolean): Promise<void> {
    return this.#explained(async () => {
      try {
        await this.#handle?.close();
        if (isWhole) await rename(this.#draft, this.#path);
      } finally {
        await rm(this.#draft, { force: true });
      }
    });
  }

  /** A process that was killed leaves its draft behind. */
  async #removeAbandonedDrafts(): Promise<void> {
    const folder = dirname(this.#path);
    const prefix = `${basename(this.#path)}.`;

    for (const name of await readdir(folder)) {
      const isDraft =
        name.startsWith(prefix) &&
        name.endsWith(DRAFT) &&
        name.length === basename(this.#draft).length;

      if (isDraft) await rm(join(folder, name), { force: true });
    }
  }

  async #explained(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      throw new LakemapError(
        'invalid',
        `Cannot write ${this.#path} (${messageOf(error)}). Check the sink's filename, and the space on its disk.`,
      );
    }
  }
}
