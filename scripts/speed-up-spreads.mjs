// In Node 20, an object literal that starts with a spread and then adds a property gets a hidden class
// of its own every time. Making it takes ten times as long, and so does each later read of it. A
// literal that starts with anything else is spared, and spreading null changes nothing else.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseSync, Visitor } from 'vite';

/**
 * Rewrites each `{ ...a, b }` in a compiled file as `{ ...null, ...a, b }`.
 * @param {string} file
 * @returns {void}
 */
export function speedUpSpreads(file) {
  const code = readFileSync(file, 'utf8');
  const starts = [0];

  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) starts.push(first.start);
    },
  }).visit(parseSync(file, code).program);

  const pieces = starts.map((start, index) => code.slice(start, starts[index + 1]));

  writeFileSync(file, pieces.join('...null, '));
}
