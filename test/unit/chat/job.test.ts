import { expect } from 'vitest';
import { toolCalls } from '#shared/transcript/model';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';
import { useRecording } from '../../support/use-recording';

test.for(['0.18.2', 'later', 'recorded'] as const)(
  'on %s, only the first run of the checks fails in #work',
  async (release, { world }) => {
    if (release === 'recorded') useRecording(world, '0.20.0/work');
    else world.use(release);
    const app = new Headless(world);
    app.chat.changed.add(({ requests: [request] }) => {
      if (request) app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
    });
    app.send('The invoice totals are a few cents short. Find out why and fix it. #work');
    await app.atRest();
    const calls = app.view.turns.flatMap(toolCalls);
    expect(calls).toHaveLength(22);
    expect(calls.filter(({ status }) => status !== 'done')).toMatchObject([
      { title: 'python3 -B checks.py', status: 'failed', exitCode: 1, output: '24 of 40 prices are right' },
    ]);
  },
);
