// Writes the sample estate into the image, so that the stack has something to harvest at once.
import { sampleEstate } from '../dist/src/demo/sample-estate.js';

sampleEstate(Date.now()).write(process.argv[2]);
