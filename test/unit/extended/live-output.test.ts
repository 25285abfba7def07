import { expect } from 'vitest';
import { toolCalls } from '#shared/transcript/model';
import { describeExtended } from '../../support/extended';
import type { Headless } from '../../support/headless';

const PATIENT = { timeout: 120_000, interval: 20 };

const running = ({ view }: Headless) => (view.open ? toolCalls(view.open)[0] : undefined);

const last = ({ view }: Headless) => toolCalls(view.turns.at(-1)!)[0];

describeExtended((test) => {
  test("a command's output shows while it runs, and is kept beside its result for its colours", async ({
    world,
    open,
  }) => {
    const app = await open();
    app.send('#suite8');
    await expect.poll(() => running(app)?.liveOutput, PATIENT).toContain('\u001b[32mok\u001b[0m suite 1 of 8\n');
    await app.atRest();
    expect(last(app)).toMatchObject({ status: 'done', output: expect.stringMatching(/^ok suite 1 [^]* 8 of 8$/) });
    expect(last(app)?.liveOutput).toContain('\u001b[32mok\u001b[0m suite 1 of 8\n');
    const result = world.model.calls().at(-1)!.messages.at(-1)!;
    expect(JSON.parse(result.content)).toMatchObject({ output: last(app)?.output, exit_code: 0 });
  });

  test('it stays after a stop and a restart', async ({ open }) => {
    const app = await open();
    app.send('#suite9000');
    await expect.poll(() => running(app)?.liveOutput, PATIENT).toContain('suite 6 of 9000');
    app.chat.command({ type: 'stop' });
    await app.atRest();
    const kept = { status: 'stopped', liveOutput: expect.stringContaining('suite 6 of 9000') };
    expect(last(app)).toMatchObject(kept);
    expect(last(await app.relaunch())).toMatchObject(kept);
  });
});
