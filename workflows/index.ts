export { detect, forget, harvest } from './harvest.js';
export { inventorySource } from './inventory-source.js';
export { publish } from './publish.js';
export { publishSink } from './publish-sink.js';
export { verify } from './verify.js';
