import { expect, type Window } from './app.ts';

export const JOB_PROMPT = 'The invoice totals are a few cents short. Find out why and fix it. #work';

export const JOB_ANSWER = 'All 40 checks pass';

/** Runs `#work` to its answer in a window of 1440 by 900, and allows its three edits. */
export async function runJob(app: Window) {
  await app.resize(1440, 900);
  await app.send(JOB_PROMPT);
  for (const file of ['prices.py', 'test_prices.py', 'guide.md']) {
    await expect(app.sheet.getByRole('figure')).toContainText(new RegExp(`(^|/)${file}`));
    await app.sheet.getByRole('button', { name: /Allow (once|edit)/ }).click();
  }
  await app.finished(JOB_ANSWER);
}

/** The whole turn is on the screen, and one click leads to its failure, and one to its edits. */
export async function expectJobAtAGlance(app: Window) {
  await expect(app.fold).toHaveText(/^Worked for \d+s · 22 steps · 1 failed$/);
  await expect(app.fold).toHaveAttribute('aria-expanded', 'false');
  const files = app.transcript.getByRole('button', { name: /^3 files edited \+7 −2/ });
  for (const part of [app.bubbles, app.transcript.getByText(JOB_ANSWER), files, app.button('Copy reply').first()])
    await expect(part).toBeInViewport({ ratio: 1 });

  await files.click();
  await expect(app.transcript.getByRole('figure')).toHaveCount(3);
  await expect(app.transcript.getByRole('figure').first()).toContainText('return round(net');
  await files.click();

  await app.fold.getByText('1 failed').click();
  await expect(app.card('EXECUTE python3 -B checks.py').getByText(/\d+ of 40 prices are right/)).toBeInViewport();
}
