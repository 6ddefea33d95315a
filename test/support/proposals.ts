import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from './project.js';

export const FILE_SINK = { type: 'file', config: { filename: 'proposals.json' } };

export function datasetUrn(name, platform = 'databricks', env = 'PROD') {
  return `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${env})`;
}

/** Harvests a project whose sink is `FILE_SINK`, and gives what the file then holds. */
export async function proposalsOf(project, estate = undefined) {
  await project.seed(estate);

  const { error } = await project.publish();
  if (error) throw new Error(error);

  const all = JSON.parse(readFileSync(join(project.folder, FILE_SINK.config.filename), 'utf8'));

  return {
    all,

    /** An entity's aspects, by name. */
    of: (urn) =>
      Object.fromEntries(
        all
          .filter(({ entityUrn }) => entityUrn === urn)
          .map(({ aspectName, aspect }) => [aspectName, aspect.json]),
      ),

    /** The entities that have an aspect. */
    having: (name) =>
      all.filter(({ aspectName }) => aspectName === name).map(({ entityUrn }) => entityUrn),
  };
}

export function proposalsOfExport(estate, keys = {}) {
  return proposalsOf(new Project().useExport(keys, { sinks: [FILE_SINK] }), estate);
}
