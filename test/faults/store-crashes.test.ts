import { describeCrashLoop } from '../store/store-suite.js';
import { Project } from '../support/project.js';

describeCrashLoop(() => new Project());
