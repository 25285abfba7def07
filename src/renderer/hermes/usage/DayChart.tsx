import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import type { Spending } from '#shared/usage';
import { amountOf, axisTop, describeSpending, formatTick, type Measure, TOKEN_KINDS } from './figures';

const longDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const shortDate = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const dateWithYear = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -7,
  PageDown: 7,
  Home: -Infinity,
  End: Infinity,
};

export interface Day extends Spending {
  start: number;
}

const lacksPrice = ({ cost }: Spending): boolean => cost.statuses.includes('unknown');

const wordsFor = (day: Day): string => `${longDate.format(day.start)}: ${describeSpending(day)}`;

/** A bar for each day. It is a list box, so that the arrow keys walk the days and a screen reader says each. */
export function DayChart({ days, measure }: { days: Day[]; measure: Measure }): ReactNode {
  const id = useId();
  const [chosenStart, setChosenStart] = useState<number>();
  const chosen = days.find(({ start }) => start === chosenStart) ?? days.at(-1);
  const top = axisTop(Math.max(...days.map((day) => amountOf(day, measure))));
  const height = (amount: number): { height: string } => ({ height: `${(amount / top) * 100}%` });
  const dated = [0, Math.floor((days.length - 1) / 2), -1].flatMap((place) => days.at(place) ?? []);
  const move = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (step === undefined || !chosen) return;
    event.preventDefault();
    setChosenStart(days[Math.max(0, Math.min(days.length - 1, days.indexOf(chosen) + step))]?.start);
  };
  return (
    <div className="day-chart">
      <div className="day-chart-scale quiet figure" aria-hidden>
        {top > 0 && [top, top / 2, 0].map((amount) => <span key={amount}>{formatTick(amount, measure)}</span>)}
      </div>
      <div
        className="day-chart-bars"
        role="listbox"
        tabIndex={0}
        aria-label={measure === 'tokens' ? 'Tokens by day' : 'Cost by day'}
        aria-orientation="horizontal"
        aria-activedescendant={`${id}-${chosen?.start}`}
        onKeyDown={move}
      >
        {days.map((day) => (
          <div
            key={day.start}
            id={`${id}-${day.start}`}
            role="option"
            aria-selected={day === chosen}
            aria-label={wordsFor(day)}
            onPointerMove={() => setChosenStart(day.start)}
          >
            {measure === 'tokens' &&
              TOKEN_KINDS.map(
                ({ kind }) => day[kind] > 0 && <span key={kind} data-kind={kind} style={height(day[kind])} />,
              )}
            {measure === 'cost' && day.cost.usd > 0 && <span data-kind="cost" style={height(day.cost.usd)} />}
            {measure === 'cost' && lacksPrice(day) && <span data-kind="unpriced" />}
          </div>
        ))}
      </div>
      <div className="day-chart-dates quiet" aria-hidden>
        {dated.map(({ start }) => (
          <span key={start}>{(days.length > 90 ? dateWithYear : shortDate).format(start)}</span>
        ))}
      </div>
      <div className="day-chart-foot" aria-hidden>
        <p className="figure">{chosen && wordsFor(chosen)}</p>
        <p className="day-chart-legend quiet">
          {measure === 'tokens' && TOKEN_KINDS.map(({ kind, name }) => <Key key={kind} kind={kind} name={name} />)}
          {measure === 'cost' && days.some(lacksPrice) && <Key kind="unpriced" name="Calls with no price" />}
        </p>
      </div>
    </div>
  );
}

function Key({ kind, name }: { kind: string; name: string }): ReactNode {
  return (
    <span>
      <span data-kind={kind} /> {name}
    </span>
  );
}
