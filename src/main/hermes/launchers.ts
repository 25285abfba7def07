import type { Command, HostFacts } from '#main/host/host';
import { isWholePath } from '#main/host/paths';
import { FailureError } from '#shared/failure';
import type { Launch } from '#shared/ipc/terminal';
import type { Hermes } from './hermes';
import { firstExecutable, hermesCommand, placesOnPath } from './install';
import { installerCommand } from './setup/installer';

/** What a terminal runs. `sessionId` is for `resume`, and `provider` for `sign-in`. */
export async function launchCommand(
  hermes: Hermes,
  launch: Launch,
  cwd: string,
  sessionId: string | null,
  signal: AbortSignal,
  provider = '',
): Promise<Command> {
  const [install, facts] = await Promise.all([hermes.install(), hermes.host.facts(signal)]);
  switch (launch) {
    case 'resume': {
      const stored = sessionId === null ? null : await (await hermes.history()).chat(sessionId, signal);
      if (!stored)
        throw new FailureError({
          kind: 'not-found',
          cause: 'Hermes has not stored this chat.',
          remedy: 'Send a message in it first.',
        });
      return hermesCommand(install, ['chat', '--resume', stored.tipId], cwd);
    }
    case 'signal': {
      const program = await firstExecutable(hermes.host, placesOnPath(facts, 'signal-cli'), signal);
      if (!program)
        throw new FailureError({
          kind: 'not-found',
          cause: 'signal-cli is not on the PATH.',
          remedy: 'Install it where Hermes runs.',
        });
      return { argv: [program, 'link', '-n', 'HermesAgent'], cwd };
    }
    case 'install':
      return installerCommand(facts, install);
    case 'sign-in':
      return hermesCommand(install, ['auth', 'add', provider, '--type', 'oauth'], cwd);
    case 'shell':
      return {
        argv: [shellOf(facts)],
        cwd,
        env: { HERMES_HOME: install.home },
        usersOwn: true,
      };
    default:
      return hermesCommand(install, [launch], cwd);
  }
}

/** Started from Cygwin or WSL, the app can inherit a SHELL such as `/bin/bash`, which is nothing to Windows. */
function shellOf(facts: HostFacts): string {
  const { SHELL } = facts.env;
  if (facts.platform !== 'win32') return SHELL ?? '/bin/sh';
  return SHELL && isWholePath(facts, SHELL) ? SHELL : 'cmd.exe';
}
