import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';
import { markPaths } from './bare-paths';
import type { Block, Scope } from './block';
import { perBlock } from './per-block';
import { parseInScope } from './scopes';

const knownRun = perBlock<Root>();

/** The syntax tree of a block of prose. */
export function treeOf({ source, scope, runs }: Block, open: boolean): Root {
  if (!runs) return parse(source, scope, open);
  return runs
    .map((run, index) => {
      const isOpen = open && index === runs.length - 1;
      return knownRun(run, [scope, isOpen], () => parse(run.source, scope, isOpen));
    })
    .reduce(join);
}

function parse(source: string, scope: Scope | undefined, open: boolean): Root {
  const tree = parseInScope(source, scope, open);
  visit(tree, (node, index, parent) => {
    if (node.type === 'definition' && scope?.sentences.includes(node.identifier) && parent && index !== undefined) {
      const value = source.slice(node.position?.start.offset, node.position?.end.offset);
      parent.children[index] = { type: 'paragraph', children: [{ type: 'text', value }] };
    }
    if (node.type === 'code' && open && node.position?.end.offset === source.length) {
      node.data = { hProperties: { open } };
    }
  });
  markPaths(tree);
  return tree;
}

/** The last item or row of `above` is the first of `below`, which has all of it. */
function join(above: Root, below: Root): Root {
  const start = above.children.at(-1);
  const [rest, ...after] = below.children;
  const children = above.children.slice(0, -1);
  if (start?.type === 'list' && rest?.type === 'list') {
    const items = [...start.children.slice(0, -1), ...rest.children];
    children.push({ ...start, spread: start.spread || rest.spread, children: items });
  } else if (start?.type === 'table' && rest?.type === 'table') {
    children.push({ ...start, children: [...start.children.slice(0, -1), ...rest.children.slice(1)] });
  } else {
    throw new Error('The runs of a block are not of one list or table.');
  }
  return { type: 'root', children: [...children, ...after] };
}
