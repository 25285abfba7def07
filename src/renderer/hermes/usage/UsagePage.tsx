import './UsagePage.css';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeCost } from '#shared/cost';
import type { usageCalls } from '#shared/ipc/usage';
import type { StoredChat } from '#shared/sessions';
import { dayStarts, type NamedSpending, tokensOf, type UsageReport } from '#shared/usage';
import { caller } from '../../bridge';
import { sourceName } from '../../sessions/listing';
import { FailureCard } from '../../ui/FailureCard';
import { IconButton } from '../../ui/IconButton';
import { useAnswer } from '../../ui/use-answer';
import { leaveForChat } from '../leave-for-chat';
import { Breakdown, type BreakdownRow } from './Breakdown';
import { Choice } from './Choice';
import { type Day, DayChart } from './DayChart';
import { amountOf, formatTokens, type Measure, TOKEN_KINDS } from './figures';

const callUsage = caller<typeof usageCalls>();

const PERIODS = [
  { value: 7, name: '7 days' },
  { value: 30, name: '30 days' },
  { value: 90, name: '90 days' },
  { value: 365, name: 'Year' },
];

const MEASURES: { value: Measure; name: string }[] = [
  { value: 'tokens', name: 'Tokens' },
  { value: 'cost', name: 'Cost' },
];

/** Sources whose own name would mean nothing to the user. */
const SOURCES = new Map([
  ['acp', 'Petasos and editors'],
  ['cron', 'Scheduled jobs'],
  ['tui', 'Terminal UI'],
  ['api_server', 'API server'],
]);

type Report = Omit<UsageReport, 'days'> & { days: Day[] };

async function readReport(dayCount: number): Promise<Report> {
  const starts = dayStarts(dayCount, new Date());
  const report = await callUsage('usage.report', starts);
  return { ...report, days: report.days.map((day, index) => ({ ...day, start: starts[index] ?? 0 })) };
}

export default function UsagePage(): ReactNode {
  const [period, setPeriod] = useState(30);
  const { value: report, failure, isStale, retry } = useAnswer(String(period), () => readReport(period));
  return (
    <div className="page usage">
      <div className="actions">
        <Choice label="Period" options={PERIODS} value={period} onChange={setPeriod} />
        <span className="grow" />
        <IconButton label="Refresh" icon={RefreshCw} onClick={retry} />
      </div>
      {failure && (
        <FailureCard heading="Could not read the usage" failure={failure}>
          <button className="button" onClick={retry}>
            Try again
          </button>
        </FailureCard>
      )}
      {!failure && !report?.chatCount && (
        <p className="page-empty" role="status">
          {isStale ? 'Adding up the usage…' : `Hermes has counted no tokens in the last ${period} days.`}
        </p>
      )}
      {report && report.chatCount > 0 && (
        <div className="page" aria-busy={isStale}>
          <Figures report={report} />
        </div>
      )}
    </div>
  );
}

function Figures({ report }: { report: Report }): ReactNode {
  const [measure, setMeasure] = useState<Measure>('tokens');
  const { total, chatCount, days, models, sources, costliest } = report;
  const cost = describeCost(total.cost);
  const ranked = (rows: NamedSpending[], labelOf: (name: string) => string): BreakdownRow[] =>
    rows
      .toSorted((a, b) => amountOf(b, measure) - amountOf(a, measure))
      .map((spending) => ({ key: spending.name, label: labelOf(spending.name), spending }));
  return (
    <>
      <dl className="usage-totals">
        <Total name="Tokens" value={formatTokens(tokensOf(total))}>
          {TOKEN_KINDS.map(({ kind }) => `${formatTokens(total[kind])}\u00a0${kind}`).join(' · ')}
        </Total>
        <Total name="Cost" value={cost?.value}>
          {cost?.explanation}
        </Total>
        <Total name="Chats" value={chatCount.toLocaleString('en')}>
          With their subagents
        </Total>
      </dl>
      <section className="page-section">
        <div className="page-bar">
          <h3>By day</h3>
          <Choice label="Bars show" options={MEASURES} value={measure} onChange={setMeasure} />
        </div>
        <DayChart days={days} measure={measure} />
      </section>
      <Breakdown title="By model" measure={measure} rows={ranked(models, (name) => name || 'Not recorded')} />
      <Breakdown
        title="By source"
        measure={measure}
        rows={ranked(sources, (name) => SOURCES.get(name) ?? sourceName(name))}
      />
      <Breakdown
        title="Costliest chats"
        measure={measure}
        rows={costliest.map((spending) => ({
          key: spending.chat.sessionId,
          label: <ChatLink chat={spending.chat} />,
          spending,
        }))}
      />
      <p className="quiet usage-aside">
        Days are this computer's. Hermes keeps only totals, so a chat that spans days is shared out among them by its
        number of replies on each. A deleted chat no longer counts.
      </p>
    </>
  );
}

function Total({ name, value, children }: { name: string; value: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="label">{name}</dt>
      <dd className="usage-total figure">{value}</dd>
      <dd className="quiet usage-aside">{children}</dd>
    </div>
  );
}

function ChatLink({ chat }: { chat: StoredChat }): ReactNode {
  return (
    <button
      className="link-button clipped"
      title={chat.title}
      onClick={() => leaveForChat(chat.chatId ?? chat.sessionId)}
    >
      {chat.title}
    </button>
  );
}
