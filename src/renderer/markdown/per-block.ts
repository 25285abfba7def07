import type { Block } from './block';

/** Remembers one result for each block, until the scope that it was made for changes. */
export function perBlock<T>(): (block: Block, scope: unknown, make: () => T) => T {
  const results = new WeakMap<Block, { key: string; result: T }>();
  return (block, scope, make) => {
    const key = JSON.stringify(scope);
    const known = results.get(block);
    if (known?.key === key) return known.result;
    const result = make();
    results.set(block, { key, result });
    return result;
  };
}
