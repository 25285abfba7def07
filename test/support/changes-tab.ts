import type { Window } from './app.ts';

/** The Changes tab of a window. */
export function changesTabOf({ page, inspector }: Window) {
  const panel = page.getByRole('tabpanel', { name: 'Changes' });
  const scope = inspector.getByTitle('Which changes to show');
  return {
    panel,
    scope,
    head: panel.getByRole('heading'),
    list: panel.getByRole('region', { name: 'Changed files' }),
    rows: panel.locator('.change-row'),
    cursor: panel.locator('.change-row:focus'),
    file: (path: string) => panel.getByRole('group', { name: path, exact: true }),
    button: (name: string | RegExp) => panel.getByRole('button', { name, exact: true }),
    line: (text: string | RegExp) => panel.locator('.change-row[data-type=line]').filter({ hasText: text }),
    open: () => page.getByRole('tab', { name: 'Changes' }).click(),
    choose: async (name: string | RegExp) => {
      await scope.click();
      await page.getByRole('menuitemradio', { name }).click();
    },
  };
}
