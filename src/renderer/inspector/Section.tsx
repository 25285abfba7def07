import type { ReactNode } from 'react';

interface Props {
  name: string;
  /** Where another part of the window already goes by this name. */
  heading?: string;
  children: ReactNode;
}

export function Section({ name, heading = name, children }: Props): ReactNode {
  return (
    <section aria-label={name}>
      <h2 className="label">{heading}</h2>
      {children}
    </section>
  );
}
