import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/app.ts';
import { checkScreen } from '../support/screens.ts';
import { ROOT } from '../support/world.ts';

/** A copy of the app that has only these parts of node-pty. */
function copyApp(root: string, ptyParts: string[]) {
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  const copied = ['package.json', 'out', 'resources', ...ptyParts.map((part) => `node_modules/node-pty/${part}`)];
  for (const path of copied) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  for (const name of readdirSync(join(ROOT, 'node_modules'))) {
    if (name !== 'node-pty') symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name));
  }
  return root;
}

for (const [state, ptyParts] of Object.entries({ missing: [], 'not built': ['package.json', 'lib'] })) {
  test(`where node-pty is ${state}, the terminal says what to install and chats work`, async ({ world, launch }) => {
    const copy = copyApp(join(world.home, 'app'), ptyParts);
    world.program(
      'electron',
      `for word; do shift; [ "$word" = '${ROOT}' ] && word='${copy}'; set -- "$@" "$word"; done
exec '${process.execPath}' "$@"`,
    );
    const app = await launch({ executablePath: join(world.home, 'electron') });
    await app.page.getByRole('tab', { name: 'Terminal' }).click();
    await expect(app.main).toContainText('The terminal needs the module node-pty');
    await expect(app.main).toContainText('sudo apt-get install python3 make g++');
    await checkScreen(app, 'no-terminal');

    await app.page.getByRole('tab', { name: 'Chat' }).click();
    await app.ask('hello');
  });
}
