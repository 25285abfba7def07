import { readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { shellStartIn } from '#main/hermes/acp/shell-start';
import { describeExtended } from '../../support/extended';
import { runFirst } from '../../support/real-hermes';
import { ROOT } from '../../support/world';

const MODULES = readdirSync(join(ROOT, 'src/main/hermes/extension/features')).map((name) => name.replace('.py', ''));

describeExtended((test) => {
  test('killed at its start, it leaves plain Hermes, which gets the prompt once', async ({ world, open }) => {
    runFirst(world, 'import os; os.kill(os.getpid(), 9)');
    const app = await open();
    await app.ask('Hi');
    expect([app.lines, world.model.prompts()]).toEqual([['Hi → You said: Hi'], ['Hi']]);
    expect(app.view.session.extension).toEqual({
      type: 'off',
      reason: expect.stringContaining('unexpectedly (SIGKILL)'),
    });
  });

  test('a renamed function switches off only the feature that needs it', async ({ world, open }) => {
    runFirst(
      world,
      'from hermes_state import SessionDB as db; db.rewind = db.rewind_to_message; del db.rewind_to_message',
    );
    const app = await open();
    await app.ask('One', 'Two');
    const reason = 'This Hermes has no `hermes_state.SessionDB.rewind_to_message`.';
    const features = { ...Object.fromEntries(MODULES.map((name) => [name, null])), rewind: reason };
    expect([app.view.session.extension, world.model.prompts()]).toEqual([{ type: 'on', features }, ['One', 'Two']]);
    await expect(app.edit(0, 'Un')).rejects.toThrow(reason);
  });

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

  test('the programs that Hermes starts would inherit no input, and its log tells when its shell has started', async ({
    world,
    open,
  }) => {
    const logged: string[] = [];
    const app = await open({ log: (_source, line) => void logged.push(line) });
    await app.ask('Check #tools');
    expect(readlinkSync(`/proc/${world.agents()[0]!.pid}/fd/0`)).toBe('/dev/null');
    const marks = logged.flatMap((line) => shellStartIn(line) ?? []);
    expect(marks).toEqual(['begun', 'done']);
  });

  test('it starts behind a command prefix', async ({ world, open }) => {
    const app = await open({ route: { type: 'prefix', argv: ['env', `HOME=${world.home}`] } });
    await app.ask('One');
    await app.edit(0, 'Un');
    expect(world.model.lastSeen()).toEqual(['user: Un']);
  });
});
