import { readDefaults } from '#main/chat/profile-choices';
import type { Workspace } from '#main/chat/workspace';
import { configStamp, readConfig } from '#main/hermes/config';
import { listModels, saveProvider, testProvider } from '#main/hermes/setup/choice';
import { installLine } from '#main/hermes/setup/installer';
import { choiceOfChat, currentChoice, listProviders } from '#main/hermes/setup/providers';
import { setupCalls } from '#shared/ipc/setup';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Pick<Workspace, 'context' | 'configChanged' | 'open'>;
  signal: AbortSignal;
}

export function serveSetup({ page, workspace, signal }: Parts): void {
  const { hermes } = workspace.context;
  let test = new AbortController();

  page.serve(setupCalls, {
    'setup.providers': () => listProviders(hermes, signal),
    'setup.choiceOfChat': async ({ chatId }) => {
      const { sessionId, session } = workspace.open(chatId).view;
      const stored = sessionId === null ? null : await (await hermes.history()).route(sessionId, signal);
      return choiceOfChat((await readConfig(hermes, signal)).values, session.modelId, stored ?? {});
    },
    'setup.configStamp': () => configStamp(hermes, signal),
    'setup.models': (choice) => listModels(hermes, choice, signal),
    'setup.test': async (choice) => {
      test = new AbortController();
      return { address: await testProvider(hermes, choice, AbortSignal.any([signal, test.signal])) };
    },
    'setup.cancelTest': () => test.abort(),
    'setup.save': async (choice) => {
      const warning = await saveProvider(hermes, choice, signal);
      workspace.configChanged.emit();
      return warning;
    },
    'setup.useInChat': async ({ chatId }) => {
      const { provider, model } = currentChoice((await readConfig(hermes, signal)).values);
      const defaults = await readDefaults(workspace.context);
      const chat = workspace.open(chatId);
      // An agent that runs has the old key, and must not take it to the new provider.
      chat.command({ type: 'retire' });
      // A session keeps the provider that it was made with, and a model chosen in Petasos wins over the configured one.
      const hasOwn = chat.view.sessionId !== null || (chat.details.entry.modelId ?? defaults.modelId) !== null;
      if (hasOwn && provider && model) await chat.choose({ modelId: `${provider}:${model}` });
    },
    'setup.installCommand': async () => installLine(await hermes.host.facts(signal)),
    'setup.findHermes': async () => {
      // The installer adds its folder to the login shell's PATH.
      hermes.host.thisComputer?.probeAgain();
      hermes.forget();
      return Array.isArray((await hermes.install()).program);
    },
  });
}
