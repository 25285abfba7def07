import type { ReactNode } from 'react';

/** Names and values. One that is not known is left out. */
export function Facts({ facts }: { facts: Record<string, string | null | undefined> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <dl className="facts figure">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
