// Writes the sample estate into the image, so that the stack has something to harvest at once.
import { sampleLakehouse } from '../dist/src/demo/sample-estate.js';

sampleLakehouse(Date.now()).write(process.argv[2]);
