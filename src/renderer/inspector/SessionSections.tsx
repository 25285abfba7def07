import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { McpStatus } from '#shared/chat';
import { describeCost, sumCosts } from '#shared/cost';
import { folderName } from '#shared/folder-name';
import type { SessionPushes } from '#shared/ipc/sessions';
import type { ChatFigures } from '#shared/sessions';
import { subscriber } from '../bridge';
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
  const { models, modelId, version, options } = useChat((chat) => chat.session);
  const lastTurn = useChat(({ turns }) => turns.at(-1)?.id);
  const effort = useConfig(({ config }) => config?.reasoningEffort);
  const branch = useBranch();
  const hasUnknownCost = useChat(({ turns }) => turns.some(({ cost }) => cost?.statuses.includes('unknown')));
  const { value, retry } = useAnswer(`${sessionId} ${lastTurn}`, async () => ({
    sessionId,
    figures: sessionId === null ? {} : await callDiagnosis('diagnosis.figures', sessionId),
  }));
  // A subagent goes on spending after its turn has ended.
  const onStored = useEffectEvent(retry);
  useEffect(() => subscriber<SessionPushes>()('sessions.changed', () => onStored()), []);
  const figures: ChatFigures = value?.sessionId === sessionId ? value.figures : {};
  const [, provider = figures.provider, model = modelId ?? figures.model] = /^([^:]+):(.+)/.exec(modelId ?? '') ?? [];
  const listed = models.find(({ id }) => id === modelId);
  // Our own records know of calls that Hermes did not count, as one that was stopped.
  const cost = describeCost(sumCosts([figures.cost, { usd: 0, statuses: hasUnknownCost ? ['unknown'] : [] }]));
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
          Model: listed?.group ? listed.name : model,
          Provider: listed?.group ?? provider,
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
          Cost: cost?.value,
        }}
        remark={cost?.explanation}
      />
    </>
  );
}

interface FactsProps {
  name: string;
  facts: Record<string, string | null | undefined>;
  remark?: string;
}

function Facts({ name, facts, remark }: FactsProps): ReactNode {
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
      {remark && <p className="quiet">{remark}</p>}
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
