import { describeCost } from '#shared/cost';
import { counted } from '#shared/counted';
import { type Spending, tokensOf } from '#shared/usage';

/** What the bars measure. */
export type Measure = 'tokens' | 'cost';

export const TOKEN_KINDS = [
  { kind: 'input', name: 'Input' },
  { kind: 'cached', name: 'Cached' },
  { kind: 'output', name: 'Output' },
] as const;

export function amountOf(spending: Spending, measure: Measure): number {
  return measure === 'tokens' ? tokensOf(spending) : spending.cost.usd;
}

export function formatTokens(tokens: number): string {
  return Math.round(tokens).toLocaleString('en');
}

export function describeSpending(spending: Spending): string {
  const cost = describeCost(spending.cost);
  return cost ? `${counted(Math.round(tokensOf(spending)), 'token')} · ${cost.label}` : 'Nothing used';
}

/** The top of an axis: a round number that is no less than `highest`, and whose half is round too. */
export function axisTop(highest: number): number {
  if (highest <= 0) return 0;
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= highest) ?? 10);
}

export function formatTick(amount: number, measure: Measure): string {
  const digits = amount.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 2 });
  if (measure === 'tokens') return digits;
  return `$${/^\d\.\d$/.test(digits) ? `${digits}0` : digits}`;
}
