import { expect } from 'vitest';
import { replyText } from '#shared/transcript/model';
import { test } from '../../support/unit';

const RESYNCED = { type: 'resynced', messages: 1 };

test.for([
  { stored: 'Half and the rest.', readEarly: false, notice: RESYNCED },
  { stored: 'Half and the rest.', readEarly: true, notice: RESYNCED },
  { stored: 'Half', readEarly: true, notice: null },
])(
  'an agent dies after saying "Half" and storing $stored (read before its death: $readEarly)',
  async ({ stored, readEarly, notice }, { world, workspace }) => {
    world.faults({ turns: { Go: [{ say: 'Half' }, { until: 'die' }, { exit: 3 }] } });
    const chat = workspace.create('chat', world.project);
    workspace.watch(chat, new AbortController().signal);
    chat.send({ id: 'go', text: 'Go' });
    await expect.poll(() => chat.view.open?.parts).toEqual([{ type: 'text', text: 'Half' }]);

    world.db.append(chat.view.sessionId!, { role: 'user', content: 'Go' });
    world.db.append(chat.view.sessionId!, { role: 'assistant', content: stored });
    if (readEarly) await chat.reader.refresh();
    world.release('die');
    await expect.poll(() => [chat.view.open, chat.view.agent.type]).toEqual([null, 'ready']);

    expect([chat.view.turns.map(replyText), chat.view.notice]).toEqual([[stored], notice]);
  },
);
