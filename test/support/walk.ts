// A seeded random walk over all that can happen to a chat. After each step, the transcript must be what was seen.
import * as fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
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

    const forModel = turns.filter(({ prompt }) => prompt && !prompt.text.startsWith('/'));
    const lastLine = (text = '') => text.trim().split('\n').at(-1);
    expect(this.world.model.prompts().map(lastLine), 'each prompt ran once').toEqual(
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
export async function walk(world: World, choice: HermesChoice, seed: number, length: number) {
  const hermes = await useHermes(world, choice);
  onTestFinished(hermes.stop);
  const walker = new Walk(world, seed % 2 === 1 ? await serveWorld(world) : null, hermes.isGateway);
  const names = Object.keys(STEPS)
    .filter((name) => walker.server || name !== 'cut the link')
    .filter((name) => walker.isGateway || name !== 'kill the gateway');
  const plan = await fc.sample(fc.noBias(fc.constantFrom('send', 'send', ...names)), { seed, numRuns: length });
  for (const [index, name] of plan.entries()) {
    try {
      await STEPS[name]!(walker);
      await walker.check();
    } catch (error) {
      const story = [String(error), `After: ${plan.slice(0, index + 1).join(', ')}`, ...walker.app.lines].join('\n');
      throw new Error(story, { cause: error });
    }
  }
  await walker.app.quit();
}
