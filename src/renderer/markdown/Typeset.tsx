import 'katex/dist/katex.min.css';
import { ParseError, render } from 'katex';
import { type ReactNode, useCallback } from 'react';
import { messageOf } from '#shared/failure';
import { showFormulasAsWritten } from './copy-formulas';

export default function Typeset({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const draw = useCallback(
    (element: HTMLElement | null) => {
      if (!element) return;
      // The same listener is added only once, however many formulas there are.
      addEventListener('copy', showFormulasAsWritten, { capture: true });
      try {
        render(tex, element, { displayMode: display, strict: 'ignore', maxSize: 20 });
      } catch (error) {
        element.textContent = ` (not drawn: ${error instanceof ParseError ? error.rawMessage : messageOf(error)})`;
      }
    },
    [tex, display],
  );
  return <span className="formula-drawn" ref={draw} />;
}
