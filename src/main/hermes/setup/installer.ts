import type { Command, HostFacts } from '#main/host/host';
import type { Install } from '../install';

const SITE = 'https://hermes-agent.nousresearch.com';

/** The line that Hermes's own guide gives: for PowerShell on Windows, and for any shell elsewhere. */
export function installLine({ platform }: Pick<HostFacts, 'platform'>): string {
  return platform === 'win32' ? `iex (irm ${SITE}/install.ps1)` : `curl -fsSL ${SITE}/install.sh | bash`;
}

/** Installs into the home that Petasos searches. Without `pipefail`, a download that failed would end as a success. */
export function installerCommand(
  facts: Pick<HostFacts, 'platform' | 'home'>,
  { root }: Pick<Install, 'root'>,
): Command {
  const shell =
    facts.platform === 'win32' ? ['powershell.exe', '-NoProfile', '-Command'] : ['bash', '-o', 'pipefail', '-c'];
  return { argv: [...shell, installLine(facts)], cwd: facts.home, env: { HERMES_HOME: root } };
}
