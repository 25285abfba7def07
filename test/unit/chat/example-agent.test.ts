import { join } from 'node:path';
import { expect } from 'vitest';
import { replyText, toolCalls } from '#shared/transcript/model';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';
import { ROOT } from '../../support/world';

/** The SDK's later packages leave the examples out, so this one is installed beside it. */
const AGENT = join(ROOT, 'node_modules/acp-sdk-examples/dist/examples/agent.js');

test.for([
  { optionId: 'allow', ending: 'The changes have been applied.', status: 'done' },
  { optionId: 'reject', ending: "I'll skip the configuration update.", status: 'denied' },
])(
  "a turn with the ACP SDK's example agent completes after $optionId",
  async ({ optionId, ending, status }, { world }) => {
    world.program('bin/hermes', `ELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' '${AGENT}'`);
    const app = new Headless(world);
    app.send('Improve the project');
    await expect.poll(() => app.view.activity, { timeout: 60_000 }).toMatch(/needs-you|failed/);
    expect(app.view.agent).not.toHaveProperty('failure');
    const request = app.view.requests[0]!;
    expect(request.options.map(({ label }) => label)).toEqual(['Allow this change', 'Skip this change']);

    app.chat.command({ type: 'answered', requestId: request.id, optionId });
    await app.atRest();
    expect(app.view.turns).toMatchObject([{ prompt: { text: 'Improve the project' }, outcome: { type: 'done' } }]);
    const turn = app.view.turns[0]!;
    expect(replyText(turn)).toMatch(/^I'll help you with that\./);
    expect(replyText(turn)).toContain(ending);
    expect(toolCalls(turn)).toMatchObject([
      { kind: 'read', status: 'done' },
      { kind: 'edit', status },
    ]);
    expect(app.view).toMatchObject({ isDeleted: false, notice: null, requests: [], can: { send: true } });
  },
);
