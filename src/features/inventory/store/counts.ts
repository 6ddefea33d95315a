export { countFedNodes } from '../../lineage/store/edges.js';
