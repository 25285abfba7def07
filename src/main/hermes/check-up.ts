import { checkFolder } from '#main/host/paths';
import type { TestStage } from '#shared/ipc/servers';
import type { Hermes } from './hermes';
import { hermesCommand } from './install';
import { checkModelIsSet } from './model-config';

/** Tries in turn all that a chat needs of a Hermes, and throws at the first that fails. It starts no session. */
export async function checkUp(
  hermes: Hermes,
  folder: string,
  passed: (stage: TestStage) => void,
  signal: AbortSignal,
): Promise<void> {
  hermesCommand(await hermes.install(), []);
  passed('hermes');
  hermes.host.allow(folder);
  const { agent, initialized } = await hermes.startAgent(await checkFolder(hermes.host, folder, signal), signal);
  await initialized.finally(() => agent.end());
  passed('acp');
  await (await hermes.history()).list({ limit: 1, automated: true }, signal);
  passed('database');
  await checkModelIsSet(hermes, signal);
  passed('model');
}
