import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { describeExtended } from '../../support/extended';
import { ROOT } from '../../support/world';

const MODULES = readdirSync(join(ROOT, 'src/main/hermes/extension/features')).map((name) => name.replace('.py', ''));

describeExtended((test) => {
  test("every feature takes, and no file in the chat's folder is imported", async ({ world, open }) => {
    for (const name of ['acp', 'hermes_cli', 'hermes_state', 'json', 'petasos', 'run_agent', 'tools', 'utils'])
      world.write(`project/${name}.py`, "raise SystemExit('imported from the folder')\n");
    const app = await open();
    await app.ask('Hi');
    expect(app.view.session.extension).toEqual({
      type: 'on',
      features: Object.fromEntries(MODULES.map((name) => [name, null])),
    });
    expect([app.lines, world.model.prompts()]).toEqual([['Hi → You said: Hi'], ['Hi']]);
  });
});
