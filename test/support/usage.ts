import { expect, type Window } from './app.ts';

export const trayOf = (app: Window) => app.page.getByRole('region', { name: 'in the background' });

export const usageOf = (app: Window) => app.inspector.getByRole('region', { name: 'Usage' });

/** The first number of a row of the Inspector's usage. NaN where there is no such row. */
export async function usageFigure(app: Window, name: string) {
  const row = usageOf(app)
    .locator('dl > div')
    .filter({ has: app.page.getByText(name, { exact: true }) });
  const [value = ''] = await row.locator('dd').allTextContents();
  return Number(/\d[\d,.]*/.exec(value)?.[0].replaceAll(',', ''));
}

async function footerSum(app: Window, pattern: RegExp) {
  const texts = await app.transcript.locator('.reply-footer span').allTextContents();
  return texts.reduce((sum, text) => sum + Number(pattern.exec(text)?.[1]?.replaceAll(',', '') ?? 0), 0);
}

export async function expectTokensOfFooters(app: Window, tokens: number) {
  await expect
    .poll(async () => [await usageFigure(app, 'Tokens'), await footerSum(app, /^([\d,]+) tokens/)])
    .toEqual([tokens, tokens]);
}

/** Each amount is shown with two digits, so their sum may be off by what they lose. */
export async function expectCostOfFooters(app: Window) {
  await expect
    .poll(async () => (await usageFigure(app, 'Cost')) / (await footerSum(app, /\$([\d.]+)/)))
    .toBeCloseTo(1, 1);
}
