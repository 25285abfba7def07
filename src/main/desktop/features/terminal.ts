import { release } from 'node:os';
import type { BrowserWindow } from 'electron';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Chat } from '#main/chat/chat';
import type { Workspace } from '#main/chat/workspace';
import { launchCommand } from '#main/hermes/launchers';
import type { HostTerminal } from '#main/host/host';
import { checkFolder } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import type { ArgsOf } from '#shared/ipc/call';
import { terminalCalls, type TerminalPushes } from '#shared/ipc/terminal';
import type { PageChannel } from '../page-channel';
import { windowsPtyOf } from '../windows-pty';

interface Parts {
  page: PageChannel;
  window: BrowserWindow;
  workspace: Pick<Workspace, 'context' | 'withChat'>;
  signal: AbortSignal;
}

/** The program is held back while the screen is this far behind. */
const MAX_UNDRAWN_BYTES = 256 * 1024;

interface Open {
  terminal: HostTerminal;
  undrawn: number;
  /** Settles when the program is gone and its chat, if it had one, is ours again. */
  over: Promise<void>;
}

export function serveTerminals({ page, window, workspace, signal }: Parts): void {
  const { hermes } = workspace.context;
  const push = page.pusher<TerminalPushes>();
  const terminals = new Map<string, Open>();
  /** A terminal's starts and ends run one at a time, so a tab that is closed while it opens leaves no process. */
  const queues = new Map<string, LimitFunction>();

  const enqueue = (terminalId: string, change: () => Promise<void>): Promise<void> => {
    const queue = queues.get(terminalId) ?? pLimit(1);
    queues.set(terminalId, queue);
    return queue(change);
  };
  const stop = async (terminalId: string): Promise<void> => {
    const open = terminals.get(terminalId);
    if (!open) return;
    open.undrawn = -Infinity;
    open.terminal.output.resume();
    await open.terminal.end();
    await open.over;
  };
  const end = (terminalId: string): Promise<void> => enqueue(terminalId, () => stop(terminalId));

  const start = async (chat: Chat, asked: ArgsOf<(typeof terminalCalls)['terminal.open']>): Promise<void> => {
    const { terminalId, launch, provider, size } = asked;
    await stop(terminalId);
    const { folder, sessionId } = await chat.details.complete(signal);
    const cwd = await checkFolder(hermes.host, folder ?? '~', signal);
    const command = await launchCommand(hermes, launch, cwd, sessionId, signal, provider);
    if (launch === 'resume') {
      refuseIfWorking(chat);
      await chat.endOtherWriter();
      await chat.handOver('terminal', () => end(terminalId));
    }
    const handBack = async (): Promise<void> => (launch === 'resume' ? chat.handBack() : undefined);
    const terminal = await hermes.host.openTerminal(command, size, signal).catch(async (error: unknown) => {
      await handBack();
      throw error;
    });
    const over = terminal.exited.then(async ({ code }) => {
      push('terminal.exited', { terminalId, code });
      await handBack();
      terminals.delete(terminalId);
    });
    const open: Open = { terminal, undrawn: 0, over };
    terminals.set(terminalId, open);
    terminal.output.on('data', (bytes: Uint8Array) => {
      push('terminal.output', { terminalId, bytes });
      if ((open.undrawn += bytes.length) > MAX_UNDRAWN_BYTES) terminal.output.pause();
    });
  };

  // A reloaded page has lost its screens, so nothing could see or end these.
  const endAll = (): void => [...queues.keys()].forEach((terminalId) => void end(terminalId));
  const contents = window.webContents.on('did-navigate', endAll);
  signal.addEventListener('abort', () => !window.isDestroyed() && contents.off('did-navigate', endAll));

  page.serve(terminalCalls, {
    'terminal.open': async (asked) => {
      await enqueue(asked.terminalId, () => workspace.withChat(asked.chatId, (chat) => start(chat, asked)));
      // No server is a Windows, so the release that matters is this computer's.
      return { windowsPty: windowsPtyOf((await hermes.host.facts(signal)).platform, release()) };
    },
    'terminal.write': ({ terminalId, input }) => terminals.get(terminalId)?.terminal.write(input),
    'terminal.resize': ({ terminalId, size }) => terminals.get(terminalId)?.terminal.resize(size),
    'terminal.drawn': ({ terminalId, bytes }) => {
      const open = terminals.get(terminalId);
      if (open && (open.undrawn -= bytes) <= MAX_UNDRAWN_BYTES / 2) open.terminal.output.resume();
    },
    'terminal.end': ({ terminalId }) => end(terminalId),
  });
}

function refuseIfWorking({ view, details }: Chat): void {
  if (view.can.continueInTerminal) return;
  if (view.work.isRunning && !view.can.stop) {
    const cause = 'This chat has work in the background, which would end if it moved to the terminal.';
    throw new FailureError({ kind: 'refused', cause, remedy: 'Wait for that work, or end it.' });
  }
  if (view.isDeleted) throw new FailureError(details.whyNotContinue());
  throw new FailureError({
    kind: 'refused',
    cause: 'Hermes is still working in this chat.',
    remedy: 'Wait for the reply, or stop it, before you continue in the terminal.',
  });
}
