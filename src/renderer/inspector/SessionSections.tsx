import type { ReactNode } from 'react';
import type { McpStatus } from '#shared/chat';
import { folderName } from '#shared/folder-name';
import type { ChatFigures } from '#shared/sessions';
import { useChat, useChatStore } from '../chat/chat-store';
import { enableMcp } from '../diagnosis/ChatDiagnosis';
import { callDiagnosis, useConfig } from '../diagnosis/config-store';
import { useBranch } from '../shell/use-branch';
import { useAnswer } from '../ui/use-answer';
import { Section } from './Section';

const count = (value: number | undefined): string | undefined => value?.toLocaleString('en');

export function ContextMeter(): ReactNode {
  const context = useChat((chat) => chat.session.context);
  if (!context || context.size <= 0) return null;
  const percent = Math.min(100, Math.round((context.used / context.size) * 100));
  return (
    <Section name="Context">
      <div className="meter" role="meter" aria-label="Context used" aria-valuenow={percent}>
        <div style={{ width: `${percent}%` }} />
      </div>
      <p className="quiet figure">
        {count(context.used)} of {count(context.size)} tokens ({percent}%)
      </p>
    </Section>
  );
}

export function SessionFigures(): ReactNode {
  const sessionId = useChat((chat) => chat.sessionId);
  const folder = useChat((chat) => chat.folder);
  const { modelId, version, options } = useChat((chat) => chat.session);
  const lastTurn = useChat(({ turns }) => turns.at(-1)?.id);
  const effort = useConfig(({ config }) => config?.reasoningEffort);
  const branch = useBranch();
  const { value } = useAnswer(`${sessionId} ${lastTurn}`, async () => ({
    sessionId,
    figures: sessionId === null ? {} : await callDiagnosis('diagnosis.figures', sessionId),
  }));
  const figures: ChatFigures = value?.sessionId === sessionId ? value.figures : {};
  const [, provider = figures.provider, model = modelId ?? figures.model] = /^([^:]+):(.+)/.exec(modelId ?? '') ?? [];
  const { costUsd } = figures;
  const chosen = options.map(
    ({ name, choices, current }) => [name, choices.find(({ id }) => id === current)?.name ?? current] as const,
  );
  // A session that has an effort of its own does not follow the one in config.yaml.
  const configuredEffort = options.some(({ id }) => id === 'reasoning_effort') ? null : effort;
  return (
    <>
      <Facts name="Project" facts={{ Name: folder && folderName(folder), Folder: folder, Branch: branch }} />
      <Facts
        name="Session"
        facts={{
          Model: model,
          Provider: provider,
          ...Object.fromEntries(chosen),
          'Configured effort': configuredEffort,
          Hermes: version,
        }}
      />
      <Facts
        name="Totals"
        facts={{
          'Input tokens': count(figures.inputTokens),
          'Output tokens': count(figures.outputTokens),
          'Reasoning tokens': count(figures.reasoningTokens),
          'API calls': count(figures.apiCalls),
          'Tool calls': count(figures.toolCalls),
          Cost: costUsd === undefined ? null : `$${costUsd.toFixed(costUsd < 0.01 ? 4 : 2)}`,
        }}
      />
    </>
  );
}

function Facts({ name, facts }: { name: string; facts: Record<string, string | null | undefined> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <Section name={name}>
      <dl className="facts figure">
        {known.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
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
