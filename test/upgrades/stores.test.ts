import { mkdirSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { sqlitePath } from '../../src/store/store.js';
import { bytesUnder } from '../support/leaky-estate.js';
import { Project } from '../support/project.js';
import { describeUpgrades } from './stores-suite.js';

describeUpgrades({
  async restore(dump) {
    const project = new Project();
    mkdirSync(project.home);
    mkdirSync(project.exportFolder);

    const database = new Database(sqlitePath(project.home));
    database.exec(readFileSync(dump, 'utf8'));

    // 0.1.0 left the rows that it deleted in the file's free pages.
    database.exec('create table deleted as select * from statement; drop table deleted');
    database.close();

    return project;
  },

  bytesOf: async (project) => bytesUnder(project.home),
});
