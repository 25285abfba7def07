import type { ElectronApplication, JSHandle } from '@playwright/test';

type Evaluate = (run: unknown, argument?: unknown) => Promise<unknown>;

const deferred = (run: unknown) =>
  // oxlint-disable-next-line typescript/no-implied-eval -- Playwright sends a function as its source.
  new Function('...args', `return new Promise(setImmediate).then(() => (${String(run)})(...args))`);

/**
 * Makes `evaluate` wait until the main process has finished what it is doing. Node's inspector would interrupt it, and
 * holds the result weakly until then, so a collection in between fails the call.
 */
export function betweenTasks<Target extends ElectronApplication | JSHandle>(target: Target): Target {
  const evaluate = (target.evaluate as Evaluate).bind(target);
  const evaluateHandle = (target.evaluateHandle as Evaluate).bind(target);
  return Object.assign(target, {
    evaluate: (run: unknown, argument?: unknown) => evaluate(deferred(run), argument),
    evaluateHandle: async (run: unknown, argument?: unknown) =>
      betweenTasks((await evaluateHandle(deferred(run), argument)) as JSHandle),
  });
}
