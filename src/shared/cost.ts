/** Hermes's words for how it came by the price of a call to a model. `included` is paid for by a subscription. */
export const COST_STATUSES = ['actual', 'estimated', 'included', 'unknown'] as const;

export type CostStatus = (typeof COST_STATUSES)[number];

/** What some calls to a model cost. `usd` sums those that have a price, and `statuses` has each that occurs. */
export interface Cost {
  usd: number;
  statuses: CostStatus[];
}

export function sumCosts(costs: (Cost | undefined)[]): Cost {
  return {
    usd: costs.reduce((sum, cost) => sum + (cost?.usd ?? 0), 0),
    statuses: COST_STATUSES.filter((status) => costs.some((cost) => cost?.statuses.includes(status))),
  };
}

/** An amount with no status is an estimate, and so is the known part of an amount whose last call had no price. */
export function costOf(usd: number, reported: unknown): Cost {
  const status = COST_STATUSES.find((known) => known === reported) ?? (usd > 0 ? 'estimated' : 'unknown');
  return {
    usd,
    statuses: usd > 0 && (status === 'unknown' || status === 'included') ? ['estimated', status] : [status],
  };
}

export interface CostWords {
  /** To follow the word "Cost". */
  value: string;
  /** To stand by itself. */
  label: string;
  explanation: string;
}

const EXPLANATIONS: Record<CostStatus, string> = {
  actual: 'As the provider billed it.',
  estimated: "Estimated from the model's list prices.",
  included: 'Calls that your subscription covers add nothing.',
  unknown: 'Hermes has no price or no token count for some calls.',
};

/** Null where no call was counted. */
export function describeCost({ usd, statuses }: Cost): CostWords | null {
  if (statuses.length === 0) return null;
  const has = (status: CostStatus): boolean => statuses.includes(status);
  const explanation = statuses.map((status) => EXPLANATIONS[status]).join(' ');
  if (usd === 0 && has('unknown')) return { value: 'Unknown', label: 'Cost unknown', explanation };
  if (usd === 0 && has('included')) return { value: 'Included', label: 'Included in subscription', explanation };
  const amount = `${has('unknown') ? 'At least ' : ''}${has('estimated') ? '~' : ''}${dollars(usd)}`;
  const value = has('included') ? `${amount} + subscription` : amount;
  return { value, label: value, explanation };
}

/** A small amount keeps two digits, so that it is never rounded to nothing. */
function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.1 ? { minimumSignificantDigits: 2, maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', ...digits });
}
