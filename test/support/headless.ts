import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { SpareSlot } from '#main/chat/agent-pool';
import type { BusyFolders } from '#main/chat/changes/busy-folders';
import type { Chat } from '#main/chat/chat';
import { askedAgain } from '#main/chat/editing';
import { giveHeadStart } from '#main/chat/head-start';
import { followLink } from '#main/chat/link-follower';
import type { TurnSlots } from '#main/chat/turn-slots';
import { Workspace } from '#main/chat/workspace';
import { Hermes } from '#main/hermes/hermes';
import { findInstall } from '#main/hermes/install';
import { LocalHost } from '#main/host/local/local-host';
import { RemoteHost, type Route } from '#main/host/remote/remote-host';
import { Database } from '#main/store/database';
import { type Settings, settingsSchema } from '#shared/settings';
import { replyText, type Turn } from '#shared/transcript/model';
import { startProxy } from './link-proxy';
import { startSshd } from './sshd';
import type { World } from './world';

/** PETASOS_TEST_LOG=1 prints the wire and Hermes's stderr. */
const usualLog: (...words: string[]) => void = process.env.PETASOS_TEST_LOG ? console.log : () => undefined;

/** OpenSSH in the world's home, behind a proxy that can cut the link. */
export async function serveWorld(world: World) {
  const sshd = await startSshd({ home: world.home, shell: '/bin/sh' });
  const proxy = await startProxy(sshd.port);
  onTestFinished(() => proxy.stop().then(() => sshd.stop()));
  const route: Route = { type: 'ssh', destination: 'testbox', sshConfig: await sshd.configThrough(proxy.port) };
  return { proxy, route, sshd };
}

/** The app without its window: one workspace on the world's Hermes and on our store, with one chat watched. */
export class Headless {
  readonly database: Database;
  readonly workspace: Workspace;
  readonly remote: RemoteHost | null;
  readonly chat: Chat;
  readonly #local: LocalHost;
  readonly #life = new AbortController();

  /** `chatId` is a chat of ours, or a stored session. Without it, a new chat starts. */
  constructor(
    readonly world: World,
    readonly options: {
      route?: Route;
      slots?: TurnSlots;
      folders?: BusyFolders;
      spare?: SpareSlot;
      chatId?: string;
      profile?: string;
      store?: string;
      log?: (...words: string[]) => void;
      settings?: Partial<Settings>;
    } = {},
  ) {
    const { route, slots, folders, chatId, profile, store = 'petasos.db', log = usualLog } = options;
    const launchEnv = { HOME: world.home, PATH: `${world.bin}:/usr/bin:/bin`, SHELL: '/bin/sh' };
    const local = (this.#local = new LocalHost({ log, launchEnv }));
    const link = {
      local,
      log,
      relay: true,
      ask: async () => null,
      onBanner: log,
      limits: { backoffMs: [1, 1, 1, 1, 1] },
    };
    const remote = (this.remote = route ? new RemoteHost({ route, ...link }) : null);
    const host = remote ?? local;
    const locate = (signal: AbortSignal) => findInstall(host, { command: join(world.bin, 'hermes') }, signal);
    const settings = () => settingsSchema.parse(options.settings ?? {});
    this.database = new Database(join(world.home, store));
    this.workspace = new Workspace({
      server: { id: remote ? 'remote' : 'local', name: '', kind: remote ? 'remote' : 'local' },
      hermes: new Hermes({
        host,
        log,
        profile,
        appVersion: 'test',
        locate,
        usesExtension: () => settings().useExtension,
      }),
      remote,
      database: this.database,
      slots,
      folders,
      spare: options.spare,
      log,
      settings,
    });
    if (remote) followLink(this.workspace, remote, this.#life.signal);
    this.chat = chatId ? this.workspace.open(chatId) : this.workspace.create(randomUUID(), world.project);
    this.workspace.watch(this.chat, new AbortController().signal);
    onTestFinished(() => this.quit());
  }

  get view() {
    return this.chat.view;
  }

  get lines() {
    return linesOf(this.view.turns);
  }

  send(text: string) {
    const id = randomUUID();
    this.chat.send({ id, text });
    return id;
  }

  /** Sends the text in place of the turn at that index, and waits for its end. */
  async edit(index: number, text: string) {
    this.chat.send({ id: randomUUID(), text, replaces: this.view.turns.at(index)!.id });
    await this.atRest();
  }

  async askAgain() {
    this.chat.send(askedAgain(randomUUID(), this.view.turns.at(-1)!));
    await this.atRest();
  }

  /** Sends each in turn, and waits for its end. */
  async ask(...texts: string[]) {
    for (const text of texts) {
      this.send(text);
      await this.atRest();
    }
  }

  /** Waits until nothing is running or starting, and all has been read. */
  async atRest(): Promise<void> {
    const isMoving = () => !/^(idle|failed)$/.test(this.view.activity) || /starting|waiting/.test(this.view.agent.type);
    await expect.poll(isMoving, SLOW).toBe(false);
    expect(this.view.agent).not.toHaveProperty('failure');
    await this.chat.reader.refresh();
    await this.chat.gateway.check();
    if (isMoving()) return this.atRest();
    await this.chat.timeline.idle();
  }

  async untilSaid(words: string) {
    await expect.poll(() => this.view.open && replyText(this.view.open), SLOW).toContain(words);
  }

  async untilToolRuns() {
    await expect.poll(() => this.view.open?.parts.at(-1), SLOW).toMatchObject({ type: 'tool', status: 'running' });
  }

  /** Resolves when all has been begun that a window does for a chat which keeps the focus until the signal. */
  keepInView(until = this.#life.signal, chat = this.chat) {
    return giveHeadStart(this.workspace.context, this.remote, chat, until);
  }

  async restartAgent() {
    this.chat.command({ type: 'restart' });
    await this.atRest();
  }

  async quit() {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    await this.workspace.close();
    await this.remote?.close();
    await this.#local.close();
    this.database.close();
  }

  /** Quits, and opens the same chat again, or a new one in place of one that was blank. */
  async relaunch() {
    const isSaved = this.view.sessionId !== null || this.workspace.context.index.find(this.chat.id);
    await this.quit();
    const again = new Headless(this.world, { ...this.options, chatId: isSaved ? this.chat.id : undefined });
    await again.workspace.context.relayed?.check();
    await again.atRest();
    return again;
  }
}

/** This only ends a hung test. Hermes 0.20 waits a minute for a locked database at each of a turn's writes. */
const SLOW = { timeout: process.env.HERMES_BIN ? 600_000 : 60_000, interval: 20 };

/** Each turn as `prompt → reply`, with what the transcript says under it. */
export function linesOf(turns: Turn[]) {
  return turns.map((turn) => {
    const marks = [turn.outcome.type !== 'done' && turn.outcome.type, turn.isForgotten && 'forgotten'].filter(Boolean);
    return [turn.prompt?.text, '→', replyText(turn), ...marks.map((mark) => `(${mark})`)].filter(Boolean).join(' ');
  });
}
