import type { ReactNode } from 'react';
import { describeCost } from '#shared/cost';
import { type Spending, tokensOf } from '#shared/usage';
import { amountOf, formatTokens, type Measure, TOKEN_KINDS } from './figures';

export interface BreakdownRow {
  key: string;
  label: ReactNode;
  spending: Spending;
}

interface Props {
  title: string;
  rows: BreakdownRow[];
  measure: Measure;
}

/** A table of figures, with a bar in each row. */
export function Breakdown({ title, rows, measure }: Props): ReactNode {
  const highest = Math.max(...rows.map(({ spending }) => amountOf(spending, measure)));
  const width = (amount: number): { width: string } => ({ width: `${(amount / highest) * 100}%` });
  return (
    <table className="breakdown" aria-label={title}>
      <thead>
        <tr>
          <th scope="col">
            <h3>{title}</h3>
          </th>
          <th scope="col">Tokens</th>
          <th scope="col">Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, label, spending }) => {
          const cost = describeCost(spending.cost);
          return (
            <tr key={key}>
              <th scope="row">
                {label}
                <div className="breakdown-bar">
                  {measure === 'tokens' &&
                    TOKEN_KINDS.map(
                      ({ kind }) =>
                        spending[kind] > 0 && <span key={kind} data-kind={kind} style={width(spending[kind])} />,
                    )}
                  {measure === 'cost' && spending.cost.usd > 0 && (
                    <span data-kind="cost" style={width(spending.cost.usd)} />
                  )}
                </div>
              </th>
              <td className="figure">{formatTokens(tokensOf(spending))}</td>
              <td className="figure" title={cost?.explanation}>
                {cost?.value}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
