import type { Environment } from '../config/environment.js';
import { homeFolder } from '../config/home.js';
import { Secrets } from '../credentials/secrets.js';
import type { StoreAddress } from '../store/store.js';
import { printable } from '../text/printable.js';

export const EXIT = {
  complete: 0,
  failed: 1,
  usage: 2,
  partial: 3,
  skipped: 4,
  breaking: 5,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const FORMATS = ['table', 'json', 'csv', 'sql', 'markdown'] as const;

export type Format = (typeof FORMATS)[number];

export type Output = NodeJS.WritableStream & {
  isTTY?: boolean;
  columns?: number;
  destroyed?: boolean;
};

/** The parts of `process` that commands use. */
export interface ProcessIo {
  stdin?: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  env: Environment;
}

export interface GlobalOptions {
  home?: string;
  config?: string;
  format: Format;
}

/** One run of the CLI: its global options, and where its output and messages go. */
export class Invocation {
  readonly io: ProcessIo;
  readonly options: GlobalOptions;
  /** Replaced when a config is loaded, so that no later message can show its credentials. */
  secrets = new Secrets();

  constructor(io: ProcessIo, options: GlobalOptions) {
    this.io = io;
    this.options = options;
  }

  get env(): Environment {
    return this.io.env;
  }

  get home(): string {
    return homeFolder(this.options.home, this.env);
  }

  /** Writes part of the result to stdout, and waits for a slow reader. */
  print(text: string): Promise<void> {
    const { stdout } = this.io;

    // A file gets every name as it is, whereas on a terminal an escape code in a name would act.
    return new Promise((done) => stdout.write(stdout.isTTY ? printable(text) : text, () => done()));
  }

  /** Writes a message to stderr, so that stdout can be piped. */
  remark(message: string): void {
    this.io.stderr.write(`${printable(this.secrets.redact(message))}\n`);
  }

  /** The PostgreSQL store at a URL, or with none the home's own. */
  storeAt(url: string | undefined): StoreAddress {
    return { home: this.home, url, announce: (message) => this.remark(message) };
  }
}
