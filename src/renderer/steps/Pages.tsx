import type { ReactNode } from 'react';
import type { WebPage } from '#shared/transcript/step-view';
import { VisibleText } from '../output/VisibleText';

/** A longer text is a page's own and not a summary, and gets a box that scrolls. */
const SUMMARY_CHARS = 400;

export function isWebAddress(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** A page's text is not drawn as Markdown: its links and pictures would be the page's choice, in Hermes's reply. */
export function Pages({ pages }: { pages: WebPage[] }): ReactNode {
  return (
    <ul className="step-box step-pages">
      {pages.map(({ url, title, text, error }, index) => (
        <li key={index}>
          {isWebAddress(url) ? (
            <a href={url} target="_blank" rel="noreferrer" dir="auto">
              <VisibleText text={title || url} />
            </a>
          ) : (
            <span dir="auto">{title || url}</span>
          )}
          {title !== '' && (
            <p className="quiet step-address" dir="ltr">
              <VisibleText text={url} />
            </p>
          )}
          {text.length > SUMMARY_CHARS || text.includes('\n') ? (
            <p className="step-well step-text" dir="auto" tabIndex={0}>
              {text}
            </p>
          ) : (
            text !== '' && <p dir="auto">{text}</p>
          )}
          {error && <p className="step-page-error">{error}</p>}
        </li>
      ))}
    </ul>
  );
}
