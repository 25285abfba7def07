import type { BrowserWindow } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { CommandId } from '#shared/commands';
import { PUSH_CHANNEL } from '#shared/ipc/bridge';
import type { ArgsOf, Calls, ResultOf } from '#shared/ipc/call';
import type { WindowPushes } from '#shared/ipc/window';
import { Listeners } from '#shared/listeners';
import type { Connection } from './connection';
import type { Desktop } from './desktop';
import { invalidCall } from './ipc';

export type Handlers<Served extends Calls> = {
  [Name in keyof Served]: (args: ArgsOf<Served[Name]>) => ResultOf<Served[Name]> | Promise<ResultOf<Served[Name]>>;
};

/** One window's time with one workspace: what each feature is given. It outlasts reloads of the page. */
export class Scope {
  /** Another chat has come to the front. `asked` is whether the page itself asked for that. */
  readonly shown = new Listeners<{ chat: Chat; asked: boolean }>();
  /** False while the terminal covers the chat. */
  showsChat = true;
  readonly #life = new AbortController();
  readonly #answers = new Map<string, (args: unknown) => unknown>();
  #chat: Chat;
  #watching = new AbortController();

  constructor(
    readonly desktop: Desktop,
    readonly window: BrowserWindow,
    readonly connection: Connection,
    first: Chat,
  ) {
    this.#chat = first;
    this.workspace.watch(first, this.#watching.signal);
  }

  get workspace(): Workspace {
    return this.connection.workspace;
  }

  /** Brings the window up, at that chat if one is given. */
  reveal(chatId?: string): void {
    if (this.signal.aborted) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    if (chatId === undefined) return;
    this.show(this.workspace.open(chatId));
    this.command('focus-composer');
  }

  command(id: CommandId): void {
    this.pusher<WindowPushes>()('window.command', id);
  }

  /** Aborted when the window closes or moves to another workspace. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** The chat in front. */
  get chat(): Chat {
    return this.#chat;
  }

  show(chat: Chat, asked = false): void {
    this.#chat = chat;
    const left = this.#watching;
    this.#watching = new AbortController();
    this.workspace.watch(chat, this.#watching.signal);
    left.abort();
    this.shown.emit({ chat, asked });
  }

  serve<Served extends Calls>(calls: Served, handlers: Handlers<Served>): void {
    for (const [name, { args: schema }] of Object.entries(calls)) {
      const handler = Reflect.get(handlers, name);
      this.#answers.set(name, (args) => {
        const parsed = schema.safeParse(args);
        if (!parsed.success) throw invalidCall(name, parsed.error);
        return Reflect.apply(handler, undefined, [parsed.data]);
      });
    }
  }

  pusher<Pushes>(): <Name extends keyof Pushes & string>(name: Name, payload: Pushes[Name]) => void {
    return (name, payload) => {
      if (this.signal.aborted || this.window.isDestroyed() || this.window.webContents.isCrashed()) return;
      this.window.webContents.send(`${PUSH_CHANNEL}:${name}`, payload);
    };
  }

  answer(name: string, args: unknown): unknown {
    const answer = this.#answers.get(name);
    if (!answer) throw invalidCall(name, 'There is no such call.');
    return answer(args);
  }

  async close(): Promise<void> {
    this.#life.abort();
    await this.connection.close();
  }
}
