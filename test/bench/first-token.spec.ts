import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expectExtension, startModel, useRealHermes } from '../hermes/real.ts';
import { expect, test, type Window } from '../support/app.ts';
import { bareTurn } from './bare-agent.ts';
import { firstTokenInNewChat, medians, report } from './measure.ts';

const IN_VIEW_MS = 5000;

const SESSION_OF_PROMPT = 'SELECT session_id AS id FROM messages WHERE content = ?';

test.skip(!process.env.HERMES_BIN, 'These rows need a real Hermes: set HERMES_BIN.');

test('Enter to the first token, after typing', async ({ world, launch }) => {
  const model = await startModel();
  useRealHermes(world, model.url);
  const app = await launch();
  await app.ask('Warm up');
  const found = await medians(async () => {
    await sleep(5000);
    const bare = await bareTurn(world, { folder: world.project, text: 'Hello', pauseMs: 1000 });
    return { bare, ours: await firstTokenInNewChat(app) };
  });
  model.stop();
  report('Enter to first token in a new chat', found.ours, 'ms', 1.1, found.bare);
});

/** Puts the whole text in at once, presses Enter at the next frame, and waits for the first words of a further reply. */
async function firstTokenOfPaste(app: Window, text: string) {
  const ms = await app.composer.evaluate(async (field, pasted) => {
    const replies = () => document.querySelectorAll('[role=log] .markdown').length;
    const before = replies();
    field.focus();
    document.execCommand('insertText', false, pasted);
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    await new Promise((resolve) =>
      new MutationObserver(() => replies() > before && resolve(null)).observe(document.body, {
        childList: true,
        subtree: true,
      }),
    );
    return performance.now() - start;
  }, text);
  await app.finished(`You said: ${text}`);
  return ms;
}

test('Enter to the first token, for text that is pasted and sent at once', async ({ world, launch }) => {
  const model = await startModel(world.model);
  useRealHermes(world, model.url, { extended: true });
  const found = await medians(async (run) => {
    // The old chat has a folder of its own, so that no agent that was started for another chat can serve it.
    const folder = join(world.write(`old-${run}/notes.txt`, 'alpha\n'), '..');
    const earlier = await launch({ again: true, args: ['--cwd', folder] });
    await earlier.ask(`Old ${run}`);
    await earlier.quit();
    const sessionId = world.query<{ id: string }>(SESSION_OF_PROMPT, `Old ${run}`)[0]!.id;
    const bareNew = await bareTurn(world, { folder, text: 'Hello' });
    const bareLoaded = await bareTurn(world, { folder, text: 'More', sessionId });

    const app = await launch();
    await app.composer.waitFor();
    await sleep(IN_VIEW_MS);
    const inNew = await firstTokenOfPaste(app, `New ${run}`);
    await expectExtension(app, true);

    await sleep(IN_VIEW_MS);
    await app.sessions.getByRole('listitem').nth(1).getByRole('button').first().click();
    await sleep(IN_VIEW_MS);
    const inReopened = await firstTokenOfPaste(app, `Again ${run}`);
    expect(world.rows(sessionId).map(({ content }) => content)).toEqual(
      [`Old ${run}`, 'More', `Again ${run}`].flatMap((text) => [text, `You said: ${text}`]),
    );
    await app.quit();
    return { bareNew, bareLoaded, inNew, inReopened };
  });
  model.stop();
  report('Enter to first token, pasted into a new chat', found.inNew, 'ms', 0.5, found.bareNew);
  report('Enter to first token, pasted into a reopened chat', found.inReopened, 'ms', 0.5, found.bareLoaded);
});
