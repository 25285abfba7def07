import { homedir } from 'node:os';
import { app } from 'electron';
import type { Workspace } from '#main/chat/workspace';
import { readConfig, setInConfig, valueAt } from '#main/hermes/config';
import { asObject, asText } from '#main/hermes/json-text';
import { diagnoseMcp } from '#main/hermes/mcp-diagnosis';
import { findMismatch, saveModel } from '#main/hermes/model-config';
import { diagnosisCalls, type DiagnosisPushes } from '#shared/ipc/diagnosis';
import type { Platform } from '#shared/platform';
import type { PageChannel } from '../page-channel';
import { type RecentLog, shareable } from '../recent-log';

interface Parts {
  platform: Platform;
  page: PageChannel;
  workspace: Pick<Workspace, 'server' | 'context' | 'configChanged'>;
  recent: Pick<RecentLog, 'lines'>;
  signal: AbortSignal;
}

const isOff = (value: unknown): boolean => value === false || /^(?:off|false|no)$/i.test(asText(value).trim());

export function serveDiagnosis({ platform, page, workspace, recent, signal }: Parts): void {
  const { hermes } = workspace.context;
  const push = page.pusher<DiagnosisPushes>();
  workspace.configChanged.add(() => push('diagnosis.configChanged', null));
  const changed = (): void => workspace.configChanged.emit();

  page.serve(diagnosisCalls, {
    'diagnosis.figures': async (sessionId) => {
      const history = await hermes.history();
      const [chat, cost] = await Promise.all([history.chat(sessionId, signal), history.cost(sessionId, signal)]);
      return { ...chat?.figures, cost };
    },
    'diagnosis.config': async () => {
      const { values } = await readConfig(hermes, signal);
      return {
        reasoningEffort: asText(valueAt(values, 'agent', 'reasoning_effort')) || null,
        approvalsOff: isOff(valueAt(values, 'approvals', 'mode')),
        mismatch: findMismatch(values),
        mcpServers: Object.entries(asObject(values.mcp_servers) ?? {}).map(([name, entry]) => ({
          name,
          enabled: !isOff(valueAt(entry, 'enabled')),
        })),
      };
    },
    'diagnosis.mcp': (name) => diagnoseMcp(hermes, name, signal),
    'diagnosis.enableMcp': ({ name, enabled }) =>
      setInConfig(hermes, [[['mcp_servers', name, 'enabled'], enabled]], signal).then(changed),
    'diagnosis.saveModel': (choice) => saveModel(hermes, choice, signal).then(changed),
    'diagnosis.log': () => recent.lines(),
    'diagnosis.report': async () => {
      const hostHome = await hermes.host.facts(signal).then(
        ({ home }) => home,
        () => '',
      );
      const versions = `Petasos ${app.getVersion()}, Electron ${process.versions.electron}, ${platform} ${process.arch}`;
      return `${versions}\nHermes ${hermes.version ?? 'unknown'} (${workspace.server.kind})\n\n${shareable(recent.lines(), [hostHome, homedir()])}`;
    },
  });
}
