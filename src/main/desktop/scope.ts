import type { BrowserWindow } from 'electron';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import type { CommandId } from '#shared/commands';
import { PUSH_CHANNEL } from '#shared/ipc/bridge';
import type { WindowPushes } from '#shared/ipc/window';
import type { Platform } from '#shared/platform';
import type { Split } from '#shared/split';
import type { Backend } from './backend';
import { PageChannel } from './page-channel';
import { WatchedChats } from './watched-chats';

/**
 * A window bound to one profile on one server. It outlasts reloads of the page, and ends when the window closes or
 * switches profile.
 */
export class Scope {
  readonly page = new PageChannel((name, payload) => this.#send(name, payload));
  readonly chats: WatchedChats;
  readonly #life = new AbortController();

  constructor(
    readonly platform: Platform,
    readonly window: BrowserWindow,
    readonly backend: Backend,
    first: Split<Chat>,
  ) {
    this.chats = new WatchedChats(this.workspace, first);
  }

  get workspace(): Workspace {
    return this.backend.workspace;
  }

  /** Aborted when the scope ends. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  /** Brings the window up, at that chat if one is given. */
  reveal(chatId?: string): void {
    if (this.signal.aborted) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    if (chatId === undefined) return;
    this.chats.focus(this.workspace.open(chatId));
    this.command('focus-composer');
  }

  command(id: CommandId): void {
    this.page.pusher<WindowPushes>()('window.command', id);
  }

  async close(): Promise<void> {
    this.#life.abort();
    await this.backend.close();
  }

  #send(name: string, payload: unknown): void {
    if (this.signal.aborted || this.window.isDestroyed() || this.window.webContents.isCrashed()) return;
    this.window.webContents.send(`${PUSH_CHANNEL}:${name}`, payload);
  }
}
