import type { Listing } from '../../sink.js';
import type { EntityAspects } from '../entity.js';
import { columnParameters, parameterDefinitions } from './column-parameters.js';
import { databases } from './databases.js';
import { jobs } from './jobs.js';
import { profiles } from './profiles.js';
import { storageLineage } from './storage.js';
import { tables } from './tables.js';

export const glueListings: Listing<EntityAspects>[] = [
  databases,
  tables,
  parameterDefinitions,
  columnParameters,
  storageLineage,
  profiles,
  jobs,
];
