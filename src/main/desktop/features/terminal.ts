import { launchCommand } from '#main/hermes/launchers';
import type { HostTerminal } from '#main/host/host';
import { checkFolder } from '#main/host/paths';
import { terminalCalls, type TerminalPushes } from '#shared/ipc/terminal';
import type { Scope } from '../scope';

/** The program is held back while the screen is this far behind. */
const MAX_UNDRAWN_BYTES = 256 * 1024;

interface Open {
  terminal: HostTerminal;
  undrawn: number;
  /** Settles when the program is gone and its chat, if it had one, is ours again. */
  over: Promise<void>;
}

export function serveTerminals(scope: Scope): void {
  const { workspace, signal, window } = scope;
  const { hermes } = workspace.context;
  const push = scope.pusher<TerminalPushes>();
  const terminals = new Map<string, Open>();

  const end = async (terminalId: string): Promise<void> => {
    const open = terminals.get(terminalId);
    if (!open) return;
    open.undrawn = -Infinity;
    open.terminal.output.resume();
    await open.terminal.end();
    await open.over;
  };
  // A reloaded page has lost its screens, so nothing could see or end these.
  const endAll = (): void => [...terminals.keys()].forEach((terminalId) => void end(terminalId));
  const page = window.webContents.on('did-navigate', endAll);
  signal.addEventListener('abort', () => !window.isDestroyed() && page.off('did-navigate', endAll));

  scope.serve(terminalCalls, {
    'terminal.open': async ({ terminalId, launch, chatId, size }) => {
      await end(terminalId);
      const chat = workspace.open(chatId);
      const { folder, sessionId } = await chat.details.complete(signal);
      const command = await launchCommand(
        hermes,
        launch,
        await checkFolder(hermes.host, folder ?? '~', signal),
        sessionId,
        signal,
      );
      if (launch === 'resume') {
        await chat.reclaim();
        await chat.yieldTo('terminal', () => end(terminalId));
      }
      const handBack = async (): Promise<void> => (launch === 'resume' ? chat.regain() : undefined);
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
