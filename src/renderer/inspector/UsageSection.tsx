import { memo, type ReactNode, useMemo, useState } from 'react';
import { describeCost } from '#shared/cost';
import type { ChatFigures } from '#shared/sessions';
import { toolCalls } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { Facts } from './Facts';
import { Section } from './Section';
import { tokensAfter, tokensIn, totalsOf, type Usage, usageOf } from './usage';
import type { Figures } from './use-figures';

const count = (value: number | undefined): string | undefined => value?.toLocaleString('en');

export function UsageSection({ stored }: { stored: Figures }): ReactNode {
  const usage = useUsage(stored);
  const context = useChat(({ session }) => (session.context?.size ? session.context : null));
  const hasTurns = useChat(({ turns, open }) => turns.length > 0 || open !== null);
  if (!context && !hasTurns) return null;
  const cost = describeCost(usage.cost);
  const percent = context && Math.min(100, Math.round((context.used / context.size) * 100));
  return (
    <Section name="Usage">
      <Facts facts={{ Context: context && `${count(context.used)} of ${count(context.size)} (${percent}%)` }} />
      {percent !== null && (
        <div className="meter" role="meter" aria-label="Context used" aria-valuenow={percent}>
          <div style={{ width: `${percent}%` }} />
        </div>
      )}
      {hasTurns && (
        <Facts
          facts={{ 'Tool calls': count(usage.toolCalls), Tokens: count(usage.tokens || undefined), Cost: cost?.value }}
        />
      )}
      {cost && <p className="usage-note">{cost.explanation}</p>}
      {stored.failure && <p className="quiet">Hermes's own counts could not be read. {stored.failure.cause}</p>}
      {tokensIn(stored.figures) > 0 && <Counted figures={stored.figures} isFromFooters={usage.isFromFooters} />}
    </Section>
  );
}

function useUsage(stored: Figures): Usage {
  const turns = useChat((chat) => chat.turns);
  const hasEarlier = useChat(({ history }) => history.hasEarlier);
  const runningCalls = useChat(({ open }) => open && toolCalls(open).length);
  const cost = useChat(({ open }) => open?.cost);
  const [atRest, setAtRest] = useState<Figures>();
  if (stored.countedTurns && stored !== atRest) setAtRest(stored);
  const tokensBefore = atRest?.countedTurns ? tokensAfter(turns, atRest.figures, atRest.countedTurns) : undefined;
  const shown = useMemo(() => totalsOf(turns), [turns]);
  return usageOf(
    shown,
    runningCalls === null ? null : { toolCalls: runningCalls, cost, tokensBefore },
    stored.figures,
    hasEarlier,
  );
}

const Counted = memo(function Counted({
  figures,
  isFromFooters,
}: {
  figures: ChatFigures;
  isFromFooters: boolean;
}): ReactNode {
  return (
    <details className="counted">
      <summary>All that Hermes counted</summary>
      <Facts
        facts={{
          'Input tokens': count(figures.inputTokens),
          'Cached tokens': count(figures.cachedTokens),
          'Output tokens': count(figures.outputTokens),
          'Reasoning tokens': count(figures.reasoningTokens),
          'Calls to the model': count(figures.apiCalls),
          'Spent in all': figures.cost && describeCost(figures.cost)?.value,
        }}
      />
      <p className="usage-note">
        {isFromFooters
          ? "This includes what no reply shows, such as the chat's title and turns that were taken back."
          : 'The totals above are from these counts, since not every turn of this chat has figures on show.'}
      </p>
    </details>
  );
});
