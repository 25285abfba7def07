import { lazy, type ReactNode, Suspense } from 'react';

const Typeset = lazy(() => import('./Typeset'));

interface Props {
  written: string;
  /** Missing until the formula is closed. */
  tex?: string;
  layout: 'block' | 'inline';
}

/** What was written shows until the formula is drawn. Then it lies unseen over it, and is what a selection takes. */
export function Formula({ written, tex, layout }: Props): ReactNode {
  return (
    <span className="formula" data-layout={layout} dir="ltr">
      <span className="formula-written" aria-hidden={tex !== undefined}>
        {written}
      </span>
      {tex !== undefined && (
        <Suspense>
          <Typeset tex={tex} display={layout === 'block'} />
        </Suspense>
      )}
    </span>
  );
}
