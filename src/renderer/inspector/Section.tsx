import type { ReactNode } from 'react';

export function Section({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={name}>
      <h3 className="label">{name}</h3>
      {children}
    </section>
  );
}
