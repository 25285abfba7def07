import { writeFileSync } from 'node:fs';
import { type ElectronApplication, expect, type Page, test } from '@playwright/test';
import axe from 'axe-core';
import type { Window } from './app.ts';

/** Leaves a screenshot among the test's results, and expects axe to find nothing on the page, or in one part of it. */
export async function checkScreen({ electron, page }: Window, name: string, within = 'html') {
  const path = test.info().outputPath(`${name}.png`);
  // Playwright would crop a page that is zoomed.
  if ((await page.evaluate(() => devicePixelRatio)) === 1) await page.screenshot({ path });
  else writeFileSync(path, await capture(electron, page), 'base64');
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (selector) => (window as unknown as { axe: typeof axe }).axe.run(selector),
    within,
  );
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${name}: ${id}: ${html.slice(0, 150)} ${failureSummary}`),
  );
  expect.soft(found).toEqual([]);
}

async function capture(electron: ElectronApplication, page: Page) {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  return electron.evaluate(async ({ BrowserWindow }) =>
    (await BrowserWindow.getAllWindows()[0]!.capturePage()).toPNG().toString('base64'),
  );
}

/** As the Theme setting does, with no dialog. */
export async function setTheme({ electron, page }: Window, theme: 'light' | 'dark') {
  await electron.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
  await page.waitForFunction((source) => matchMedia(`(prefers-color-scheme: ${source})`).matches, theme);
}
