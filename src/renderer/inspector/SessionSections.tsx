import type { ReactNode } from 'react';
import type { McpStatus } from '#shared/chat';
import { folderName } from '#shared/folder-name';
import type { ChatFigures } from '#shared/sessions';
import { useChat, useChatStore } from '../chat/chat-store';
import { enableMcp } from '../diagnosis/ChatDiagnosis';
import { useConfig } from '../diagnosis/config-store';
import { useBranch } from '../shell/use-branch';
import { Facts } from './Facts';
import { Section } from './Section';

export function SessionFacts({ figures }: { figures: ChatFigures }): ReactNode {
  const { models, modelId, version, options } = useChat((chat) => chat.session);
  const effort = useConfig(({ config }) => config?.reasoningEffort);
  const [, provider = figures.provider, model = modelId ?? figures.model] = /^([^:]+):(.+)/.exec(modelId ?? '') ?? [];
  const listed = models.find(({ id }) => id === modelId);
  const chosen = options.map(
    ({ name, choices, current }) => [name, choices.find(({ id }) => id === current)?.name ?? current] as const,
  );
  // A session that has an effort of its own does not follow the one in config.yaml.
  const configuredEffort = options.some(({ id }) => id === 'reasoning_effort') ? null : effort;
  const facts = {
    Model: listed?.group ? listed.name : model,
    Provider: listed?.group ?? provider,
    ...Object.fromEntries(chosen),
    'Configured effort': configuredEffort,
    Hermes: version,
  };
  if (!Object.values(facts).some(Boolean)) return null;
  return (
    <Section name="Session">
      <Facts facts={facts} />
    </Section>
  );
}

export function ProjectFacts(): ReactNode {
  const folder = useChat((chat) => chat.folder);
  const branch = useBranch();
  if (!folder) return null;
  return (
    <Section name="Project">
      <Facts facts={{ Name: folderName(folder), Folder: folder, Branch: branch }} />
    </Section>
  );
}

export function McpServers(): ReactNode {
  const chat = useChatStore();
  const heard = useChat((chat) => chat.session.mcp);
  const servers = useConfig(({ config }) => config?.mcpServers);
  if (!servers?.length) return null;
  return (
    <Section name="MCP servers">
      <ul className="plain-list">
        {servers.map(({ name, enabled }) => {
          const [tone, words] = enabled ? describe(heard.find((server) => server.name === name)) : ['', 'disabled'];
          return (
            <li key={name}>
              <span className="dot" data-tone={tone} />
              <span className="clipped grow">{name}</span>
              <span className="quiet">{words}</span>
              {!enabled && (
                <button
                  type="button"
                  className="link-button"
                  aria-label={`Enable ${name}`}
                  onClick={() => enableMcp(chat, name, true)}
                >
                  Enable
                </button>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function describe(server: McpStatus | undefined): [tone: string, words: string] {
  switch (server?.state.type) {
    case 'connected':
      return ['good', `${server.state.tools} tools`];
    case 'retrying':
      return ['warn', 'retrying'];
    case 'failed':
      return ['bad', 'failed'];
    case undefined:
      return ['', 'not reported'];
  }
}
