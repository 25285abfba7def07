import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

const ROOT = join(import.meta.dirname, '../..');
const DOCS = readdirSync(join(ROOT, 'docs')).map((name) => join('docs', name));
const PAGES = ['README.md', ...DOCS.filter((path) => path.endsWith('.md'))];

const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

function anchorsOf(page: string) {
  const anchors: string[] = [];
  visit(fromMarkdown(textOf(page)), 'heading', (heading) => {
    const words = toString(heading).toLowerCase();
    anchors.push(words.replaceAll(/[^\w -]/g, '').replaceAll(' ', '-'));
  });
  return anchors;
}

function linksOf(page: string) {
  const links: { path: string; anchor: string | undefined }[] = [];
  visit(fromMarkdown(textOf(page)), (node) => {
    if ((node.type !== 'link' && node.type !== 'image') || URL.canParse(node.url)) return;
    const [path, anchor] = node.url.split('#');
    links.push({ path: path ? join(dirname(page), path) : page, anchor });
  });
  return links;
}

test('every link in the docs leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(({ path, anchor }) => !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor)))
      .map((link) => ({ page, ...link })),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page and picture', () => {
  const linked = new Set(linksOf('README.md').map(({ path }) => path));
  expect(DOCS.filter((path) => !linked.has(path))).toEqual([]);
});

test('the docs name each npm script that a person runs, and none that is missing', () => {
  const named = PAGES.flatMap((page) => [...textOf(page).matchAll(/npm (?:run |(?=start|test))([\w:]+)/g)]);
  const scripts = Object.keys(manifest.scripts).filter((name) => name !== 'prepare');
  expect(new Set(named.map(([, name]) => name))).toEqual(new Set(scripts));
});
