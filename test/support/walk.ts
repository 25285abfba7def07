// A seeded random walk over all that can happen to a chat. After each step, the transcript must be what was seen.
import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { askedAgain } from '#main/chat/editing';
import { forkChat } from '#main/chat/forks';
import type { Message } from '#shared/chat';
import { replyText, type Turn } from '#shared/transcript/model';
import { type HermesChoice, useHermes } from './any-hermes';
import { Headless, serveWorld } from './headless';
import type { World } from './world';

const COUNT = 'Count #slow40';

const lettersOf = (turn: Turn) => replyText(turn).replace(/\s+/g, '');

const STEPS: Record<string, (walk: Walk) => Promise<unknown>> = {
  async send(walk) {
    walk.send('continue');
  },
  async 'send another text'(walk) {
    walk.send('yes\n\ncontinue');
  },
  async 'use tools'(walk) {
    walk.send('Look #tools');
  },
  async 'stop mid-reply'(walk) {
    await walk.begin('Count #slow4000');
    walk.app.chat.command({ type: 'stop' });
  },
  async 'stop before any word'(walk) {
    const calls = walk.world.model.prompts().length;
    walk.send('Think #silent');
    await expect.poll(() => walk.world.model.prompts().length, { timeout: 120_000 }).toBeGreaterThan(calls);
    walk.app.chat.command({ type: 'stop' });
  },
  async 'steer during a tool'(walk) {
    walk.send('Hold #wait2');
    await walk.app.untilToolRuns();
    walk.steer('be brief');
  },
  async 'steer during the last text'(walk) {
    await walk.begin('Count #slow80');
    walk.steer('be brief');
  },
  async queue(walk) {
    for (const text of [COUNT, 'continue', 'continue']) walk.send(text);
  },
  async compress(walk) {
    walk.send('/compact');
  },
  async reset(walk) {
    walk.send('/reset');
  },
  async 'kill the agent'(walk) {
    // A gateway goes on with the turn.
    await walk.begin(walk.isGateway ? 'Count #slow80' : 'Count #slow4000');
    const { agent } = walk.app.view;
    if (walk.app.view.session.extension?.type === 'on') {
      // A spare that is killed as it starts becomes plain Hermes, which cannot rewind.
      walk.app.workspace.context.pool.discardSpare();
      await expect.poll(() => walk.world.agents()).toHaveLength(1);
    }
    // The spare agent is among these, and is of this walk's own world too.
    for (const { pid } of walk.world.agents()) process.kill(pid, 'SIGKILL');
    await expect.poll(() => walk.app.view.agent).not.toBe(agent);
  },
  async 'kill the gateway'(walk) {
    await walk.begin('Count #slow4000');
    await walk.world.killGateway();
    await expect.poll(() => walk.app.view.activity).toBe('turn-lost');
    walk.lost.add(walk.app.view.turns.at(-1)!.id);
    await walk.app.chat.gateway.discardLost();
  },
  async 'restart the app'(walk) {
    await walk.relaunch();
  },
  async 'restart the app mid-reply'(walk) {
    await walk.begin(COUNT);
    await walk.relaunch();
  },
  async 'cut the link'(walk) {
    await walk.begin(COUNT);
    walk.cutLink();
  },
};

/** These need the extension or a gateway. Each counts back from the last turn. */
const REWINDS: typeof STEPS = {
  'edit the last prompt': (walk) => walk.edit(1),
  'edit an earlier prompt': (walk) => walk.edit(3),
  async 'ask again'(walk) {
    const { turns, can } = walk.app.view;
    if (can.askAgain && !/#s(low|ilent)/.test(turns.at(-1)!.prompt!.text))
      await walk.replace(askedAgain(randomUUID(), turns.at(-1)!));
  },
  fork: (walk) => walk.fork(2),
};

class Walk {
  app: Headless;
  /** What the user sent, by the id of its turn. */
  readonly #sent = new Map<string, string>();
  /** The most that was ever shown of each reply. */
  readonly #seen = new Map<string, string>();
  /** The turns that died with their gateway, which stores them as failed. */
  readonly lost = new Set<string>();
  #steers = 0;
  #order: string[] = [];
  /** How many prompts the model had been sent, and how many turns were left, at the last rewind or fork. */
  #since = { prompts: 0, turns: 0 };

  constructor(
    readonly world: World,
    readonly server: Awaited<ReturnType<typeof serveWorld>> | null,
    readonly isGateway: boolean,
  ) {
    this.app = this.#watch(new Headless(world, { route: server?.route }));
  }

  send(text: string) {
    this.#sent.set(this.app.send(text), text);
  }

  async begin(text: string) {
    this.send(text);
    await this.app.untilSaid('w1');
  }

  steer(text: string) {
    this.#steers++;
    this.app.chat.steer(text);
  }

  async edit(back: number) {
    const turn = this.app.view.turns.at(-back);
    if (turn?.prompt) await this.replace({ id: randomUUID(), text: 'edited', replaces: turn.id });
  }

  async replace(message: Message) {
    const { chat, view } = this.app;
    const cut = chat.timeline.cutBefore(message.replaces ?? '');
    if (!cut?.isInContext) return this.fork(cut?.turns.length ?? 1);
    const gone = cut.turns.map(({ id }) => id);
    const guidance = cut.turns.flatMap(({ parts }) => parts.filter(({ type }) => type === 'guidance'));
    this.#steers -= guidance.length + cut.turns.filter(({ id, prompt }) => prompt && !this.#sent.has(id)).length;
    for (const id of gone) this.#sent.delete(id);
    this.#order = this.#order.filter((id) => !gone.includes(id));
    this.#since = { prompts: this.world.model.prompts().length, turns: view.turns.length - gone.length };
    this.#sent.set(message.id, message.text);
    chat.send(message);
    await this.app.atRest();
    if (!message.text.startsWith('/')) this.#expectModelHasOnly(this.app.view.turns);
  }

  /** Asks one thing in a fork that ends before that turn, and goes on in the original. */
  async fork(back: number) {
    const { workspace, chat, view } = this.app;
    if (!view.turns.slice(0, -back).some(({ prompt }) => prompt)) return;
    const point = { turnId: view.turns.at(-back)!.id, side: 'before' } as const;
    const fork = await forkChat(workspace, chat, new AbortController().signal, point);
    const ended = new Promise<Turn>((resolve) => fork.turnEnded.add(resolve));
    fork.send({ ...fork.draft, id: randomUUID(), text: 'forked' });
    const turn = await ended;
    expect(turn.outcome).toEqual({ type: 'done' });
    if (!turn.prompt?.attachments?.length) this.#expectModelHasOnly([...view.turns.slice(0, -back), turn]);
    await workspace.release(fork);
    this.#since = { prompts: this.world.model.prompts().length, turns: view.turns.length };
  }

  #expectModelHasOnly(turns: Turn[]) {
    const shown = turns.flatMap(({ prompt }) => prompt?.text.split('\n\n') ?? []);
    const seen = this.world.model
      .lastSeen()
      .flatMap((line) => (line.startsWith('user: ') ? line.slice('user: '.length).split('\n\n') : []));
    const count = (texts: string[], text: string) => texts.filter((other) => other === text).length;
    const tooOften = seen.filter(
      (text) => /^(continue|edited|\w+ #\w+)$/.test(text) && count(seen, text) > count(shown, text),
    );
    expect(tooOften, 'the model has no turn that was taken back').toEqual([]);
  }

  cutLink() {
    this.server?.proxy.cut();
  }

  async relaunch() {
    this.#note(this.app.chat.timeline.shown);
    this.app = this.#watch(await this.app.relaunch());
  }

  async check() {
    await this.app.atRest();
    await this.app.chat.timeline.loadAll();
    const { turns, outbox } = this.app.view;
    const ids = turns.flatMap(({ id, prompt }) => (prompt ? id : []));
    const own = turns.filter(({ id }) => this.#sent.has(id));
    expect(
      own.map(({ id, prompt }) => [id, prompt?.text]),
      'each prompt once, in order',
    ).toEqual([...this.#sent]);
    expect(ids.slice(0, this.#order.length), 'no turn has moved').toEqual(this.#order);
    this.#order = ids;

    const guidance = turns.flatMap(({ parts }) => parts.filter(({ type }) => type === 'guidance'));
    const others = turns.filter(({ id, prompt }) => !this.#sent.has(id) && prompt).map(({ prompt }) => prompt?.text);
    expect(others, 'guidance stays guidance or becomes a turn').toEqual(
      Array(this.#steers - guidance.length).fill('be brief'),
    );
    expect(
      turns.filter((turn) => !turn.prompt && lettersOf(turn)),
      'no reply stands apart from its prompt',
    ).toEqual([]);
    expect(outbox).toEqual([]);

    for (const turn of turns) {
      const seen = this.#seen.get(turn.id) ?? '';
      const now = lettersOf(turn);
      expect(now.slice(0, seen.length), `the words under ${turn.prompt?.text}`).toBe(seen);
      const replies = this.isGateway ? now.replace(/(?<=.)Yousaid:bebrief$/, '') : now;
      expect(replies.match(/w0w1|Yousaid:/g)?.length ?? 0, `one reply under ${turn.prompt?.text}`).toBeLessThan(2);
      if (!this.lost.has(turn.id))
        expect(turn.outcome, `how ${turn.prompt?.text} ended`).not.toMatchObject({ type: 'failed' });
    }
    this.#note(turns);

    const forModel = turns.slice(this.#since.turns).filter(({ prompt }) => prompt && !prompt.text.startsWith('/'));
    const lastLine = (text = '') => text.trim().split('\n').at(-1);
    expect(this.world.model.prompts().slice(this.#since.prompts).map(lastLine), 'each prompt ran once').toEqual(
      // A gateway runs guidance that came too late as one more prompt of the same turn.
      forModel.flatMap((turn) => [
        lastLine(turn.prompt?.text),
        ...(/.Yousaid:bebrief$/.test(lettersOf(turn)) ? ['be brief'] : []),
      ]),
    );
  }

  #watch(app: Headless) {
    app.chat.changed.add(() => this.#note(app.chat.timeline.shown));
    return app;
  }

  #note(turns: Turn[]) {
    for (const turn of turns) {
      if (lettersOf(turn).length > (this.#seen.get(turn.id)?.length ?? 0)) this.#seen.set(turn.id, lettersOf(turn));
    }
  }
}

/** Odd seeds go over SSH, which is where a link can be cut. */
export async function walk(world: World, choice: HermesChoice, seed: number, length: number, extended = false) {
  const hermes = await useHermes(world, choice, { extended });
  onTestFinished(hermes.stop);
  const walker = new Walk(world, seed % 2 === 1 ? await serveWorld(world) : null, hermes.isGateway);
  const steps = { ...STEPS, ...((extended || hermes.isGateway) && REWINDS) };
  const names = Object.keys(steps)
    .filter((name) => walker.server || name !== 'cut the link')
    .filter((name) => walker.isGateway || name !== 'kill the gateway');
  const plan = await fc.sample(fc.noBias(fc.constantFrom('send', 'send', ...names)), { seed, numRuns: length });
  for (const [index, name] of plan.entries()) {
    try {
      await steps[name]!(walker);
      await walker.check();
    } catch (error) {
      const story = [String(error), `After: ${plan.slice(0, index + 1).join(', ')}`, ...walker.app.lines].join('\n');
      throw new Error(story, { cause: error });
    }
  }
  await walker.app.quit();
}
