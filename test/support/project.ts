import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { parse, stringify } from 'yaml';
import { runCli } from '../../src/cli/program.js';
import { findConfigFile, loadConfig } from '../../src/config/config.js';
import { Sources } from '../../src/sources/sources.js';
import { onFinished } from './lifetime.js';
import { isolatedEnv, scratchFolder, until } from './scratch.js';
import { seedExport } from './seeded-export.js';
import { publishSteps, runSteps } from './steps.js';
import { openTestStore } from './stores.js';

/** A folder with a config, a home and an export, as a user would have. It lasts for one test. */
export class Project {
  folder = scratchFolder(process.env.LAKEMAP_TEST_PROJECTS);
  home = join(this.folder, 'home');
  exportFolder = join(this.folder, 'export');
  configFile = join(this.folder, 'lakemap.yml');
  env = isolatedEnv();
  #store = undefined;
  #estates = new Map();

  /** `env` can name a PostgreSQL store or a Temporal server. */
  constructor(env = {}) {
    Object.assign(this.env, env);
    this.useExport();

    onFinished(async () => (await this.#store)?.close());
  }

  configure(config) {
    writeFileSync(this.configFile, stringify(config));

    return this;
  }

  copyConfig(other) {
    copyFileSync(other.configFile, this.configFile);

    return this;
  }

  useExport(keys = {}, topLevel = {}) {
    return this.configure({
      sources: [{ name: 'lake', type: 'export', config: { path: 'export', ...keys } }],
      ...topLevel,
    });
  }

  useWarehouse(warehouse, keys = {}, topLevel = {}) {
    return this.configure({
      sources: [{ name: 'lake', type: 'unity-catalog', config: { ...warehouse.keys, ...keys } }],
      ...topLevel,
    });
  }

  useGlue(aws, keys = {}, topLevel = {}) {
    return this.configure({ sources: [glueSource(aws, keys)], ...topLevel });
  }

  writeExport(estate, folder = this.exportFolder) {
    rmSync(folder, { recursive: true, force: true });
    estate.write(folder);
    this.#estates.set(folder, estate);

    return this;
  }

  config() {
    return loadConfig(findConfigFile(this.configFile, this.env));
  }

  store() {
    this.#store ??= openTestStore(this.home, this.env.LAKEMAP_STORE);

    return this.#store;
  }

  async context() {
    const config = this.config();

    return { config, store: await this.store(), sources: new Sources(this.home, config.secrets) };
  }

  /** Runs the steps of a harvest with no Temporal, and gives the run's report. */
  async harvest(estate = undefined, options = {}) {
    if (estate) this.writeExport(estate);

    return runSteps(await this.context(), options);
  }

  /**
   * The same in half the time, for tests that are not about an export's files: its rows come from
   * memory. With no estate, it reads the last one again.
   */
  async seed(estate = undefined, options = {}) {
    if (estate) this.writeExport(estate);

    const context = await this.context();
    const written = parse(readFileSync(this.configFile, 'utf8'));

    for (const [index, source] of context.config.sources.entries()) {
      const { page_size } = (written.sources?.[index] ?? written.source).config ?? {};
      const rows = source.type === 'export' && this.#estates.get(source.place);

      if (rows) seedExport(source, rows, page_size);
    }

    return runSteps(context, options);
  }

  /** Publishes the last run with no Temporal, and gives the first sink's report. */
  async publish(options = {}) {
    return (await publishSteps(await this.context(), options))[0];
  }

  args(...args) {
    return [...args, '--home', this.home, '-c', this.configFile];
  }

  /** Runs a command in this process. */
  cli(...args) {
    return runInProcess(this.args(...args), this.env);
  }

  /** The same, with stdout on a terminal. */
  onTerminal(columns, ...args) {
    return runInProcess(
      this.args(...args),
      { ...this.env, NO_COLOR: '1' },
      { isTTY: true, columns },
    );
  }

  async json(...args) {
    const { code, stdout, stderr } = await this.cli(...args, '--format', 'json');
    if (code !== 0) throw new Error(`lakemap ${args.join(' ')} exited with ${code}: ${stderr}`);

    return JSON.parse(stdout);
  }

  /** Waits for a line in the log of a foreground harvest. */
  untilLogged(pattern) {
    return until(`the log has ${pattern}`, () =>
      pattern.test(readFileSync(join(this.home, 'lakemap.log'), 'utf8')),
    );
  }

  async tableNames() {
    return (await this.json('tables')).map((table) => table.full_name);
  }

  /** The edges along which data moves, as "a -> b". */
  async flows(...args) {
    const edges = await this.json('lineage', ...args);

    return edges
      .filter(({ kind }) => kind !== 'LOCATION')
      .map(({ source, target }) => `${source} -> ${target}`);
  }

  /** The column mappings into a table, as "table.column>column". */
  async mappingsInto(table) {
    const edges = (await this.json('lineage')).filter(({ target }) => target === table);

    return edges
      .flatMap(({ source, columns }) =>
        columns.map((pair) => `${source}.${pair.source}>${pair.target}`),
      )
      .sort();
  }

  /** What a reader sees of the map. */
  async map() {
    return {
      tables: await this.json('tables'),
      edges: await this.json('lineage'),
      groups: await this.json('duplicates', '--all'),
    };
  }

  /** A table's columns, as "name type". Null when they are unknown. */
  async columnsOf(table) {
    const { columns, columns_known } = await this.json('show', table);

    return columns_known ? columns.map(({ name, type_name }) => `${name} ${type_name}`) : null;
  }

  async everyTable() {
    const tables = [];
    for (const name of await this.tableNames()) tables.push(await this.json('show', name));

    return tables;
  }
}

export function glueSource(aws, keys = {}, name = 'glue') {
  return { name, type: 'glue', config: { ...aws.keys, ...keys } };
}

/** `terminal` is added to stdout, such as `{isTTY: true, columns: 100}`. */
export async function runInProcess(args, env = isolatedEnv(), terminal = {}) {
  const output = { stdout: '', stderr: '' };

  const capture = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        output[name] += chunk;
        done();
      },
    });

  const stdout = Object.assign(capture('stdout'), terminal);
  const code = await runCli(args, { stdout, stderr: capture('stderr'), env });

  return { code, ...output };
}

/** A project whose export has been harvested once. */
export async function harvested(estate, keys = {}, topLevel = {}) {
  const project = new Project().useExport(keys, topLevel);
  const report = await project.harvest(estate);

  return { project, report };
}

/** The same, by `Project.seed`. */
export async function seeded(estate, keys = {}, topLevel = {}) {
  const project = new Project().useExport(keys, topLevel);
  const report = await project.seed(estate);

  return { project, report };
}
