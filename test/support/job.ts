import { expect, type Window } from './app.ts';
import { stripOf } from './undo.ts';

const JOB_PROMPT = 'The invoice totals are a few cents short. Find out why and fix it. #work';

export const JOB_ANSWER = 'All 40 checks pass';

/** What the snapshots find, with the files that a command unpacked, and what the edit tools alone know of. */
export const JOB_CHANGES = {
  all: /^5 files changed \+\d+\s+UndoReview$/,
  edits: /^3 files changed \+7 −2\s+no snapshot/,
};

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
export async function expectJobAtAGlance(app: Window, changes: RegExp) {
  await expect(app.fold).toHaveText(/^Worked for \d+s · 22 steps · 1 failed$/);
  await expect(app.fold).toHaveAttribute('aria-expanded', 'false');
  const files = stripOf(app);
  await expect(files).toHaveText(changes);
  for (const part of [app.bubbles, app.transcript.getByText(JOB_ANSWER), files, app.button('Copy reply').first()])
    await expect(part).toBeInViewport({ ratio: 1 });

  await files.getByRole('button', { name: 'Review' }).click();
  await expect(app.page.getByRole('tabpanel', { name: 'Changes' })).toContainText('guide.md');

  await app.fold.getByText('1 failed').click();
  await expect(app.card('EXECUTE python3 -B checks.py').getByText(/\d+ of 40 prices are right/)).toBeInViewport();
}
