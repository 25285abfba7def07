import { expect } from 'vitest';
import { chooseEffort, effortOf } from '../../support/choices';
import { describeExtended } from '../../support/extended';
import type { World } from '../../support/world';

const CONFIG = '.hermes/config.yaml';

const configure = (world: World, agent: string) =>
  world.write(CONFIG, `${world.read(CONFIG).replace(/^agent: .*\n/m, '')}agent: ${agent}\n`);

describeExtended((test) => {
  test('the effort starts from the config, and a choice outlasts a switch and both restarts', async ({
    world,
    model,
    open,
  }) => {
    configure(world, '{reasoning_effort: High}');
    const app = await open();
    expect(effortOf(app)).toMatchObject({ name: 'Reasoning effort', current: 'high' });
    expect(effortOf(app)).not.toHaveProperty('description');
    await app.ask('One');

    // A new agent's first save writes every row anew, which is when Hermes's own handler would.
    await app.restartAgent();
    const rows = world.rows(app.view.sessionId!);
    await chooseEffort(app, 'low');
    await expect(chooseEffort(app, 'huge')).rejects.toThrow('no reasoning effort “huge”');
    expect(world.rows(app.view.sessionId!)).toEqual(rows);
    await app.ask('Two');
    await app.chat.choose({ modelId: 'custom:scripted-large' });
    await app.ask('Three');
    await app.restartAgent();
    await app.ask('Four');

    const again = await app.relaunch();
    await expect.poll(() => effortOf(again)?.current).toBe('low');
    await chooseEffort(again, 'none');
    expect([again.view.agent.type, effortOf(again)?.current]).toEqual(['none', 'none']);
    const last = await again.relaunch();
    await last.ask('Five');
    expect(model.requests.map((request) => request.reasoning_effort ?? request.think)).toEqual([
      'high',
      'low',
      'low',
      'low',
      expect.toBeOneOf(['none', false]),
    ]);
  });

  test('a stored chat shows what its agent will, however the config spells it', async ({ world, model, open }) => {
    let app = await open();
    await app.ask('Unset');
    expect([effortOf(app)?.current, model.requests[0]!.reasoning_effort]).toEqual(['default', undefined]);
    for (const [spelt, level] of [
      ['off', 'none'],
      ["' XHigh '", 'xhigh'],
      ['enormous', 'default'],
    ]) {
      configure(world, `{reasoning_effort: ${spelt}}`);
      app = await app.relaunch();
      await expect.poll(() => effortOf(app)?.current).toBe(level);
      await app.ask(level!);
      expect(effortOf(app)?.current).toBe(level);
    }
    expect(model.requests.slice(1).map((request) => request.think ?? request.reasoning_effort)).toEqual([
      false,
      'xhigh',
      undefined,
    ]);
  });

  test("a model's own effort counts from 0.19, until one is chosen", async ({ world, model, minor, open }) => {
    configure(world, '{reasoning_effort: low, reasoning_overrides: {scripted.large: max}}');
    const own = minor >= 19 ? 'max' : 'low';
    const first = await open();
    await first.chat.choose({ modelId: 'custom:scripted-large' });
    await expect.poll(() => effortOf(first)?.current).toBe(own);
    await first.ask('One');
    const app = await first.relaunch();
    await expect.poll(() => effortOf(app)?.current).toBe(own);

    await chooseEffort(app, own);
    await app.ask('Two');
    await app.chat.choose({ modelId: 'custom:scripted' });
    await app.ask('Three');
    expect(model.requests.map((request) => request.reasoning_effort)).toEqual([own, own, own]);
  });

  test('the menu says so where Hermes sends a provider no effort', async ({ world, model, open }) => {
    world.write(
      '.hermes/.env',
      `${world.read('.hermes/.env')}ARCEEAI_API_KEY=arcee-key\nARCEE_BASE_URL=${model.url}\n`,
    );
    const app = await open();
    await chooseEffort(app, 'xhigh');
    await app.chat.choose({ modelId: 'arcee:scripted' });
    await expect.poll(() => effortOf(app)?.description).toContain('sends no effort');
    await app.ask('One');
    const { messages: _messages, tools: _tools, ...settings } = model.requests[0]!;
    expect(JSON.stringify(settings)).not.toContain('xhigh');

    await app.chat.choose({ modelId: 'custom:scripted' });
    await app.ask('Two');
    expect([effortOf(app)?.description, model.requests[1]!.reasoning_effort]).toEqual([undefined, 'xhigh']);
  });
});
