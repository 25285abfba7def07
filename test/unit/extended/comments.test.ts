import { expect, vi } from 'vitest';
import { commentWording } from '#shared/comments';
import { Reviewer } from '../../support/chat-changes';
import { comment } from '../../support/comments';
import { describeExtended } from '../../support/extended';
import type { Headless } from '../../support/headless';
import { installSkill } from '../../support/skills';
import { bubbles, listed, submit } from '../../support/typing';
import { PATIENT } from '../../support/work';

const TOOK = { type: 'done', tookComments: true };

/** Sends the words with what the saved draft holds. */
const submitWithDraft = (app: Headless, text: string) => submit(app, text, { attachments: app.chat.draft.attachments });

const attached = ({ view }: Headless) => view.turns.map(({ prompt }) => prompt?.attachments ?? []);

describeExtended((test) => {
  test('comments alone are one turn, when asked again and after a restart too', async ({ world, open }) => {
    const comments = [comment('Lower case\n\nplease'), comment('Gone?', { side: 'before', quote: '``` é' })];
    const wording = comments.map(commentWording).join('\n\n');
    const app = await open();
    app.chat.saveDraft({ comments });
    expect(await submitWithDraft(app, '')).toEqual(TOOK);
    await app.atRest();
    expect([app.chat.draft.attachments, app.view.title]).toEqual([[], expect.not.stringContaining('Image')]);
    await app.askAgain();
    expect(world.model.prompts()).toEqual([wording, wording]);

    const again = await app.relaunch();
    await again.ask('Thanks');
    expect(attached(again)).toEqual([comments, []]);
    expect(again.view.turns.map(({ isForgotten }) => Boolean(isForgotten))).toEqual([false, false]);
    expect(world.model.lastSeen().filter((line) => line.startsWith('user'))).toEqual([
      `user: ${wording}`,
      'user: Thanks',
    ]);
  });

  test('comments stay in the draft through commands and guidance, and go with a skill', async ({ world, open }) => {
    installSkill(world, 'tidy');
    const app = await open();
    await expect.poll(() => listed(app, 'tidy'), PATIENT).toBeDefined();
    const comments = [comment('Lower case')];
    app.chat.saveDraft({ comments });
    for (const text of ['/version', '/queue /version']) {
      expect(await submitWithDraft(app, text)).toEqual({ type: 'done' });
      await app.atRest();
    }
    expect(await submitWithDraft(app, '/export')).toMatchObject({ type: 'action' });
    expect(await submitWithDraft(app, '/reset')).toMatchObject({ type: 'confirm' });
    app.send('Go #wait3');
    await app.untilToolRuns();
    expect(await submitWithDraft(app, '/steer faster')).toEqual({ type: 'steered' });
    await app.atRest();
    expect([app.chat.draft.attachments, attached(app).flat()]).toEqual([comments, []]);

    expect(await submitWithDraft(app, '/tidy this')).toEqual(TOOK);
    await app.atRest();
    expect(world.model.prompts().at(-1)).toMatch(/Rules of tidy.*this\n\nComment on `notes.txt`.*Lower case$/s);
    expect([app.chat.draft.attachments, attached(app).flat()]).toEqual([[], comments]);
  });

  test('a key in a comment leaves the images alone, and both outlast a restart', async ({ open }) => {
    const app = await open();
    const image = { type: 'image', id: 'i', name: 'a.png', url: 'data:image/png;base64,AAAA' } as const;
    const half = comment('Hal');
    app.chat.saveDraft({ text: 'Words', attachments: [half, image] });
    const statements = [vi.spyOn(app.database, 'run'), vi.spyOn(app.database, 'all')];
    app.chat.saveDraft({ comments: [{ ...half, text: 'Half' }] });
    const ran = JSON.stringify(
      statements.map(({ mock }) => mock.calls.map((call) => call.filter((it) => typeof it === 'string'))),
    );
    expect(ran).toContain('Half');
    expect(ran).not.toMatch(/\bimages\b/);
    expect((await app.relaunch()).chat.draft).toEqual({
      text: 'Words',
      attachments: [image, { ...half, text: 'Half' }],
    });
  });

  test('an undo note reaches the model before words or a skill, and is in no bubble', async ({ world, open }) => {
    installSkill(world, 'tidy');
    const app = await open();
    await expect.poll(() => listed(app, 'tidy'), PATIENT).toBeDefined();
    const reviewer = new Reviewer(app.chat, world);
    const typed = ['Go #shelledit', 'Again #shelledit', '/tidy up'];
    for (const text of typed.slice(0, 2)) {
      await app.ask(text);
      await reviewer.undo({ setId: (await reviewer.last()).id });
    }
    await app.ask('/tidy up');
    expect(world.model.prompts().slice(1)).toEqual([
      expect.stringMatching(/notes\.txt.*\n\nAgain #shelledit$/s),
      expect.stringMatching(/notes\.txt.*Rules of tidy.*up$/s),
    ]);
    const sessionId = app.view.sessionId!;
    const again = await app.relaunch();
    expect([bubbles(again), attached(again).flat().length]).toEqual([typed, 2]);
    await again.quit();
    expect(bubbles(await open({ chatId: sessionId, store: 'other.db' }))).toEqual(typed);
  });
});
