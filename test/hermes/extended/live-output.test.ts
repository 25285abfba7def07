import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { whyMissing } from '#shared/extension';
import { toolCalls } from '#shared/transcript/model';
import { describeExtended } from '../../support/extended';
import { type Headless, serveWorld } from '../../support/headless';

const PATIENT = { timeout: 120_000, interval: 20 };

const KEY = 'sk-proj-Abcdefghij0123456789KlmnopqrstUvwx';

const command = (line: string, more = {}) => ({ name: 'terminal', args: { command: line, ...more } });

/** Shell that waits for the test to make this file in the chat's folder. */
const until = (name: string) => `until [ -e ${name} ]; do sleep 0.1; done`;

/** Every update that reaches the chat, also those that the next would replace within a frame. */
function watch(app: Headless) {
  const apply = vi.spyOn(app.chat.timeline, 'apply');
  const updates = () => apply.mock.calls.flatMap(([event]) => (event.type === 'tool-printed' ? [event] : []));
  const tails = () => updates().map(({ tail }) => tail);
  return {
    updates,
    tails,
    goOnAfter: async (text: string, gate: string) => {
      await expect.poll(() => tails().at(-1), PATIENT).toContain(text);
      app.world.write(`project/${gate}`, '');
    },
  };
}

const resultsSeen = ({ world }: Headless) =>
  world.model
    .calls()
    .at(-1)!
    .messages.flatMap(({ role, content }) => (role === 'tool' ? [content] : []));

describeExtended((test) => {
  test('a step shows only its own command, while a subagent and a process print too', async ({ model, open }) => {
    const chatter = (name: string) => `touch ${name}; until [ -e second ]; do echo ${name}; sleep 0.1; done`;
    model.scripts.child = () => [{ calls: [command(chatter('subagent'))] }, { text: 'Done.' }];
    model.scripts.busy = () => [
      { calls: [{ name: 'delegate_task', args: { goal: 'Talk #child' } }] },
      {
        calls: [
          command(chatter('process'), { background: true }),
          { name: 'read_file', args: { path: 'notes.txt' } },
          command(`${until('subagent')}; ${until('process')}; echo one; ${until('first')}; printf end`),
          command(`echo two; ${until('second')}`),
        ],
      },
      { text: 'All done.' },
    ];
    const app = await open();
    const { goOnAfter, updates } = watch(app);
    app.send('#busy');
    await goOnAfter('one', 'first');
    await goOnAfter('two', 'second');
    await app.atRest();
    const [one, two] = toolCalls(app.view.turns[0]!).slice(-2);
    expect(updates().map(({ id, tail }) => [id, tail])).toEqual([
      [one!.id, 'one\n'],
      [one!.id, 'one\nend'],
      [two!.id, 'two\n'],
    ]);
    const last = model.requests.find(({ messages }) => messages.filter(({ role }) => role === 'tool').length === 5);
    expect(last?.messages.slice(-2).map(({ content }) => JSON.parse(content as string).output)).toEqual([
      'one\nend',
      'two',
    ]);
  });

  test('no secret shows, in pieces, in color or cut off', async ({ world, model, open }) => {
    const [start, rest] = [KEY.slice(0, 11), KEY.slice(11)];
    world.write('.hermes/.env', `${world.read('.hermes/.env')}SUDO_PASSWORD="open sesame"\n`);
    const sudo = world.program('mock/sudo', 'read -r password; echo "Tried $password"');
    // The codes at its end take no room on show, and push the private key's first line out of what is kept.
    world.program(
      'project/leak',
      `printf 'first ${start}'; ${until('a')}
printf '\\033[31m${rest}\\033[0m\\nsecond postgres://me:hunter2'; ${until('b')}
printf '@db/app\\nthird\\n-----BEGIN RSA PRIVATE KEY-----\\nMIIEkeybody\\n'; ${until('c')}
printf 'MIIEkeybody\\n-----END RSA PRIVATE KEY-----\\nfourth\\n'; ${until('d')}
printf '\\033[K%.0s' $(seq 5312); printf '\\nfifth\\n'; ${until('e')}`,
    );
    model.scripts.leak = () => [
      { calls: [command('./leak')] },
      { calls: [command(`env -i MY_TOKEN=opaque0123456789opaque01 env; ${until('f')}`)] },
      { text: 'Done.' },
    ];
    model.scripts.root = () => [
      { calls: [command(`export PATH=${join(sudo, '..')}:$PATH; sudo true; ${until('g')}`)] },
      { text: 'Done.' },
    ];
    const app = await open();
    const { goOnAfter, tails } = watch(app);
    app.send('#leak');
    const steps = { a: 'first', b: 'second', c: 'third', d: 'fourth', e: 'fifth', f: 'MY_TOKEN=' };
    for (const [gate, text] of Object.entries(steps)) await goOnAfter(text, gate);
    await app.atRest();
    const secrets = /sk-proj-A|0123456789|hunter2|keybody|sesame/;
    expect(resultsSeen(app)).toEqual([expect.stringContaining('fifth'), expect.stringContaining('MY_TOKEN=')]);
    expect(resultsSeen(app).join()).not.toMatch(secrets);
    app.send('#root');
    await goOnAfter('Tried ***', 'g');
    await app.atRest();
    expect(tails().join()).not.toMatch(secrets);
  });

  test('a flood arrives as a short tail, and the model still gets both its ends', async ({ model, open }) => {
    model.scripts.flood = () => [{ calls: [command(`seq 3000000; ${until('seen')}`)] }, { text: 'Done.' }];
    const app = await open();
    const { goOnAfter, tails } = watch(app);
    app.send('#flood');
    await goOnAfter('\n3000000\n', 'seen');
    await app.atRest();
    expect(tails().filter((tail) => tail.length > 4002 || !/^(…\n)?[\d\n]*$/.test(tail))).toEqual([]);
    expect(JSON.parse(resultsSeen(app)[0]!).output).toMatch(/^1\n2\n[^]*TRUNCATED[^]*\n3000000$/);
  });

  test('while the link is silent the command goes on, and updates do not pile up', async ({ world, model, open }) => {
    const counting = 'for n in $(seq 12); do echo $n; sleep 0.3; done; touch counted';
    model.scripts.count = () => [
      { calls: [command(`echo ready; ${until('go')}; ${counting}; ${until('seen')}`)] },
      { text: 'Done.' },
    ];
    const { proxy, route } = await serveWorld(world);
    const app = await open({ route });
    const { goOnAfter, tails } = watch(app);
    app.send('#count');
    await goOnAfter('ready', 'go');
    proxy.stall();
    await expect.poll(() => existsSync(join(world.project, 'counted')), PATIENT).toBe(true);
    proxy.recover();
    await goOnAfter('12\n', 'seen');
    await app.atRest();
    // The first, one that went out into the silence, and the last.
    expect(tails().length).toBeLessThanOrEqual(3);
    expect(JSON.parse(resultsSeen(app)[0]!).output).toMatch(/^ready\n1\n[^]*\n12$/);
  });

  test('a plugin that rewrites output switches it off, with the reason', async ({ world, open }) => {
    world.write('.hermes/plugins/hush/plugin.yaml', 'name: hush\n');
    world.write(
      '.hermes/plugins/hush/__init__.py',
      "def register(ctx):\n    ctx.register_hook('transform_terminal_output', lambda **_: 'hushed')\n",
    );
    world.write('.hermes/config.yaml', `${world.read('.hermes/config.yaml')}plugins: {enabled: [hush]}\n`);
    const app = await open();
    const { tails } = watch(app);
    await app.ask('#suite3');
    expect(whyMissing(app.view.session.extension!, 'live_output')).toContain('A plugin of Hermes rewrites');
    expect([tails(), JSON.parse(resultsSeen(app)[0]!).output]).toEqual([[], 'hushed']);
  });
});
