import * as fc from 'fast-check';
import { describe, expect } from 'vitest';
import { Timeline } from '#main/chat/timeline/timeline';
import { TurnRecords } from '#main/store/turn-records';
import { replyText, toolCalls } from '#shared/transcript/model';
import { signal, test } from '../../support/unit';

// Few different prompts, so that equal ones meet.
const prompt = fc.constantFrom('yes', 'go on', 'again');

const action = fc.oneof(
  fc.record({ type: fc.constantFrom('live', 'outside', 'cut', 'cut-but-stored', 'never-stored'), prompt }),
  fc.record({ type: fc.constantFrom('earlier', 'rewrite', 'reconnect', 'refresh', 'leave', 'relaunch') }),
);

test(
  'any mix of paging, live turns, rewrites and reconnects gives each message once, in order',
  { timeout: 600_000 },
  async ({ world, hermes, database }) => {
    const history = await hermes.history();
    let runs = 0;
    const property = fc.asyncProperty(
      fc.constantFrom(0, 3, 130),
      fc.array(action, { maxLength: 25 }),
      async (seeded, actions) => {
        const id = `session-${runs++}`;
        const truth = Array.from({ length: seeded }, (_, index) => [index % 2 ? 'yes' : 'again', `Old ${index}`]);
        world.seed(id, truth.flat());
        const store = (role: string, content: string) => world.db.append(id, { role, content });
        const open = async () => {
          const source = { pages: history.pages(id), result: (ref) => history.result(ref, signal) };
          const opened = new Timeline(
            new TurnRecords(database, 'local', id),
            async () => source,
            () => undefined,
          );
          await opened.load();
          return opened;
        };
        let timeline = await open();

        for (const [index, step] of actions.entries()) {
          const reply = `Reply ${index}`;
          if (step.type === 'rewrite' || step.type === 'reconnect') world.db.rewrite(id);
          if (step.type === 'refresh' || step.type === 'reconnect') await timeline.refresh();
          if (step.type === 'earlier') await timeline.loadEarlier(7);
          if (step.type === 'leave') timeline.trim();
          if (step.type === 'relaunch') {
            timeline.save();
            timeline = await open();
          }
          if (!('prompt' in step)) continue;
          if (step.type !== 'outside') {
            timeline.begin({ id: `${id}-${index}`, text: step.prompt }, Date.now());
            await timeline.refresh();
            timeline.anchor(true);
            timeline.apply({ type: 'text', text: step.type.startsWith('cut') ? 'Rep' : reply }, Date.now());
          }
          if (step.type !== 'never-stored') store('user', step.prompt);
          if (step.type !== 'never-stored' && step.type !== 'cut') store('assistant', reply);
          if (step.type !== 'outside')
            timeline.apply(
              { type: 'ended', outcome: { type: step.type.startsWith('cut') ? 'cut' : 'done' } },
              Date.now(),
            );
          await timeline.refresh();
          truth.push([step.prompt, step.type === 'cut' ? 'Rep' : reply]);
          const shown = timeline.turns.map((turn) => [turn.prompt?.text, replyText(turn)]);
          expect(shown).toEqual(truth.slice(-shown.length));
        }
        await timeline.refresh();
        await timeline.loadBackTo(null);
        expect(timeline.turns.map((turn) => [turn.prompt?.text, replyText(turn)])).toEqual(truth);
        expect(new Set(timeline.turns.map((turn) => turn.id)).size).toBe(truth.length);
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 120 });
  },
);

describe('reading a whole chat while Hermes rewrites its rows', () => {
  const steps = Array.from({ length: 20 }, (_, index) => [
    `Go ${index}`,
    { role: 'assistant', content: '', tool_calls: JSON.stringify([{ id: `c${index}`, function: { name: 'tool' } }]) },
    { role: 'tool', content: `Output ${index}`, tool_call_id: `c${index}` },
    `Done ${index}`,
  ]);

  async function open({ world, hermes, database }, rewritesBefore: (fetch: number) => boolean) {
    world.seed('s', steps.flat());
    const history = await hermes.history();
    let fetches = 0;
    const result = (ref) => {
      if (rewritesBefore(++fetches)) world.db.rewrite('s');
      return history.result(ref, signal);
    };
    const source = { pages: history.pages('s'), result };
    const timeline = new Timeline(
      new TurnRecords(database, 'local', 's'),
      async () => source,
      () => undefined,
    );
    await timeline.load();
    return timeline;
  }

  test('gives every tool output', async ({ world, hermes, database }) => {
    const timeline = await open({ world, hermes, database }, (fetch) => fetch === 9);
    await timeline.loadAll();
    expect(timeline.turns.flatMap(toolCalls).map(({ output }) => output)).toEqual(
      steps.map((_, index) => `Output ${index}`),
    );
  });

  test('says so if the rewrites never end', async ({ world, hermes, database }) => {
    const timeline = await open({ world, hermes, database }, () => true);
    await expect(timeline.loadAll()).rejects.toThrow('Hermes kept rewriting this chat');
  });
});
