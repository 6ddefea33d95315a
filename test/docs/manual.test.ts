import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { DEFINITIONS } from '../../src/publish/datahub/transformers/definitions.js';
import { commandsPage, schemasPage } from './generated-pages.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name));

test.each([
  ['commands.md', commandsPage],
  ['schemas.md', schemasPage],
])('%s is as `npm run docs` writes it', (name, write) =>
  expect(write()).toMatchFileSnapshot(join(ROOT, 'docs/reference', name)),
);

test('every transformer is described', () => {
  const page = read('docs/reference/sinks.md');

  expect([...DEFINITIONS.keys()].filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test('every link leads to a page and a heading', () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

  const broken = ['README.md', 'CHANGELOG.md', ...filesIn('docs', /\.md$/)].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!<?https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(
      ([link, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page;
        const isSound =
          existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));

        return isSound ? [] : `${page}: ${link}`;
      },
    ),
  );

  expect(broken).toEqual([]);
});

test('every page that the code names exists', () => {
  const sources = [...filesIn('src', /\.tsx?$/), ...filesIn('examples', /\.ya?ml$/)];
  const named = sources.flatMap((path) => read(path).match(/docs\/[\w/-]+\.md/g) ?? []);

  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((page) => !existsSync(join(ROOT, page)))).toEqual([]);
});
