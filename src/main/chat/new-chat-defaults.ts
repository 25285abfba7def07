import { type Defaults, EFFORT } from '#shared/choices';
import type { Settings } from '#shared/settings';
import { knownChoices } from './profile-choices';
import type { Workspace } from './workspace';

/** Saves these defaults. A chat that is open and still empty is a new one too, so it starts again with them. */
export async function changeDefaults(
  workspace: Pick<Workspace, 'context' | 'chats'>,
  changeSettings: (change: Partial<Settings>) => void,
  { modelId, effort, modeId }: Partial<Defaults>,
): Promise<void> {
  if (modelId !== undefined) (await knownChoices(workspace.context)).defaultModel.set(modelId);
  if (effort !== undefined) changeSettings({ defaultEffort: effort });
  if (modeId !== undefined) changeSettings({ defaultMode: modeId });

  for (const chat of workspace.chats) {
    const { sessionId, activity, agent } = chat.view;
    if (sessionId !== null || activity !== 'idle') continue;
    const options = Object.entries(chat.details.entry.options).filter(([id]) => id !== EFFORT || effort === undefined);
    chat.details.change({
      ...(modelId !== undefined && { modelId: null }),
      ...(modeId !== undefined && { modeId: null }),
      options: Object.fromEntries(options),
    });
    if (agent.type !== 'none') chat.command({ type: 'restart' });
  }
}
