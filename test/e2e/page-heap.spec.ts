import { expect, test } from '../support/app.ts';

test("the page's heap has a limit on its growth, beside the flags that were given", async ({ launch }) => {
  const app = await launch({ args: ['--js-flags=--expose-gc'] });
  const flags = await app.electron.evaluate((electron) => electron.app.commandLine.getSwitchValue('js-flags'));
  expect(flags).toMatch(/^--heap-growing-percent=\d+ --expose-gc$/);
  expect(await app.page.evaluate(() => typeof gc)).toBe('function');
});
