import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Host } from '#main/host/host';
import { describeExtended } from '../../support/extended';
import { Headless } from '../../support/headless';
import { noisePng } from '../../support/images';
import { installSkill } from '../../support/skills';
import { bubbles, listed, returned, submit, type } from '../../support/typing';
import { signal } from '../../support/unit';
import type { World } from '../../support/world';

const SOON = { timeout: 120_000 };

function configure(world: World, yaml: string) {
  world.write('.hermes/config.yaml', `${world.read('.hermes/config.yaml')}${yaml}\n`);
}

/** Types each line into Hermes's interactive CLI, and gives what the model was sent. */
async function sentByCli(world: World, host: Host, lines: string[]) {
  const before = world.model.prompts().length;
  const command = { argv: [join(world.bin, 'hermes'), 'chat'], cwd: world.project };
  const terminal = await host.openTerminal(command, { columns: 120, rows: 40 }, signal);
  let screen = '';
  terminal.output.on('data', (bytes) => (screen += Buffer.from(bytes).toString()));
  await expect.poll(() => screen, SOON).toContain('❯');
  for (const line of lines) {
    screen = '';
    terminal.write(`\u001b[200~${line}\u001b[201~`);
    await expect.poll(() => screen, SOON).toContain(line.split(' ').at(-1));
    terminal.write('\r');
    // The box around the reply closes when the turn is over.
    await expect.poll(() => screen, SOON).toMatch(/You said.*╰/s);
  }
  await terminal.end();
  return world.model.prompts().slice(before);
}

describeExtended((test) => {
  test('a skill, a bundled one, a stack and a bundle reach the model as they do from the CLI', async ({
    world,
    host,
    open,
  }) => {
    installSkill(world, 'My_Notes', { text: 'Notes are in ${HERMES_SKILL_DIR}.' });
    world.write('.hermes/skills/own/My_Notes/references/more.md', 'More');
    installSkill(world, 'tidy');
    installSkill(world, 'chores');
    world.write(
      '.hermes/skill-bundles/chores.yaml',
      'name: Chores\ndescription: All of it\nskills: [tidy, My_Notes, gone]',
    );
    const typed = ['/my-notes  about today', '/plan a trip', '/tidy /my_notes both', '/chores quickly'];
    const app = await open();
    await type(app, ...typed);
    expect(listed(app, 'chores')).toMatchObject({ kind: 'bundle', description: 'All of it' });
    expect(app.view.turns.at(-1)?.note).toBe('Skipped, as not installed: gone.');
    await app.restartAgent();
    expect(bubbles(app)).toEqual(typed);

    const sent = world.model.prompts();
    expect(sent.map((text) => /invoked the "(.*?)"/.exec(text)?.[1])).toEqual([
      'My_Notes',
      'plan',
      '/tidy /my-notes',
      'Chores',
    ]);
    expect(await sentByCli(world, host, typed)).toEqual(sent);
  });

  test('a skill that is sent before the agent has started runs, with its image', async ({ world, model, open }) => {
    installSkill(world, 'steering', { text: 'This is chat ${HERMES_SESSION_ID}.' });
    world.write(
      '.hermes/config.yaml',
      world.read('.hermes/config.yaml').replace('model: {', 'model: {supports_vision: true, '),
    );
    const first = await open();
    await first.quit();
    const app = new Headless(world, first.options);
    const url = `data:image/png;base64,${Buffer.from(noisePng(8, 8)).toString('base64')}`;
    await submit(app, '/steering look', { attachments: [{ type: 'image', id: 'i', name: 'a.png', url }] });
    expect(app.view.session.commands).toEqual([]);
    await app.atRest();
    expect(model.requests[0]?.messages.at(-1)?.content).toMatchObject([
      { text: expect.stringMatching(`This is chat ${app.view.sessionId}[^]*: look$`) },
      { image_url: { url } },
    ]);
    await type(app, '/steering by text');
    expect(world.model.prompts().at(-1)).toMatch(/This is chat.*: by text$/s);
    await app.restartAgent();
    expect(bubbles(app)).toEqual(['/steering look', '/steering by text']);
  });

  test('listing loads no skill, and Stop while one loads leaves each prompt one turn', async ({ world, open }) => {
    const [began, go] = [join(world.home, 'began'), join(world.home, 'go')];
    configure(world, 'skills: {inline_shell: true, inline_shell_timeout: 300}');
    installSkill(world, 'slow', {
      text: `It is !\`touch ${began}; until [ -e ${go} ]; do sleep 0.1; done; echo late\`.`,
    });
    const app = await open();
    await expect.poll(() => listed(app, 'slow'), SOON).toBeDefined();
    await type(app, 'Hello');
    expect(existsSync(began)).toBe(false);

    await submit(app, '/slow');
    await expect.poll(() => existsSync(began), SOON).toBe(true);
    app.chat.command({ type: 'stop' });
    world.write('go', '');
    await app.atRest();
    expect(app.view.turns.at(-1)?.outcome).toEqual({ type: 'stopped' });
    await type(app, 'Never mind', '/slow again');
    await app.restartAgent();
    await type(app, 'Last');
    expect(bubbles(app)).toEqual(['Hello', '/slow', 'Never mind', '/slow again', 'Last']);
    expect(world.model.prompts().at(-2)).toMatch(/It is late\..*: again$/s);
  });

  test("Hermes's own commands win, and what cannot be loaded says so", async ({ world, open }) => {
    for (const name of ['version', 'rollback', 'off']) installSkill(world, name);
    world.write('.hermes/skill-bundles/empty.yaml', 'skills: [gone]');
    world.write('.hermes/plugins/greeter/plugin.yaml', 'name: greeter');
    world.write(
      '.hermes/plugins/greeter/__init__.py',
      "def register(ctx):\n    ctx.register_command('greet', lambda words: 'Hi', description='Say hello')\n",
    );
    configure(world, 'skills: {disabled: ["off"]}\nplugins: {enabled: [greeter]}');
    const app = await open();
    await type(app, '/version', '/empty now', '/off now');
    expect(app.lines).toEqual([expect.stringMatching(/^\/version → Hermes Agent/), '/empty now → (failed)']);
    expect(app.view.turns[1]?.outcome).toMatchObject({
      failure: { cause: expect.stringContaining('could not load /empty') },
    });
    expect([returned(app), app.view.notice]).toMatchObject([
      ['/off now'],
      { failure: { cause: expect.stringContaining('disabled') } },
    ]);
    expect([await submit(app, '/rollback'), await submit(app, '/greet')]).toEqual([{ type: 'kept' }, { type: 'kept' }]);
    expect(listed(app, 'greet')).toMatchObject({ kind: 'terminal', description: 'Say hello' });
    await type(app, 'Still here');
    expect(world.model.lastSeen()).toEqual(['user: Still here']);
  });

  test('a skill asks for its key within its turn, and can be edited and retried', async ({ world, open }) => {
    world.write('.hermes/.no-bundled-skills', '');
    world.write(
      '.hermes/skills/tidy/SKILL.md',
      '---\nname: tidy\nrequired_environment_variables: [{name: BROOM_KEY, prompt: Your key}]\n---\nRules of tidy.',
    );
    const app = await open();
    await submit(app, '/tidy the hall');
    await expect.poll(() => app.view.questions, SOON).toHaveLength(1);
    app.chat.reply(app.view.questions[0]!.id, { value: ['bristle'] });
    await app.atRest();
    expect(world.read('.hermes/.env')).toContain('BROOM_KEY=bristle');

    app.chat.send({ id: 'edited', text: '/tidy the loft', replaces: app.view.turns[0]!.id, removes: 1 });
    await app.atRest();
    await type(app, '/retry');
    expect(world.model.lastSeen()).toEqual([expect.stringMatching(/Rules of tidy.*: the loft$/s)]);
    expect([bubbles(app), world.model.prompts().length]).toEqual([['/tidy the loft'], 3]);
    // This profile has opted out of the skills that come with Hermes.
    expect(app.view.session.commands.filter(({ kind }) => kind === 'skill').map(({ name }) => name)).toEqual(['tidy']);
  });
});
