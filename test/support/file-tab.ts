import type { Window } from './app.ts';

/** The File tab of a window, and the links that lead to it. */
export function fileTabOf(app: Window) {
  const panel = app.page.getByRole('tabpanel', { name: 'File' });
  const link = (name: string) => app.transcript.getByRole('link', { name, exact: true });
  return {
    panel,
    link,
    title: panel.getByRole('heading').first(),
    body: panel.getByRole('region').first(),
    marked: panel.locator('[aria-current]'),
    open: (name: string) => link(name).first().click(),
  };
}
