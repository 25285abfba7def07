import { expect } from '../support/app.ts';
import { test } from './real.ts';

test.use({ extended: true });

test('a finished command opens in the colours that Hermes takes out of its result', async ({ launch }) => {
  const app = await launch();
  await app.ask('#suite3', 'Every suite passes.');
  const step = app.card('EXECUTE for n in');
  await step.getByRole('button').click();
  await expect(step).toContainText('Exit code 0');
  await expect(step.locator('.ansi span[style*="--good"]')).toHaveText(['ok', 'ok', 'ok']);
  await app.button('Raw').click();
  await expect(step).toContainText(String.raw`{"output": "ok suite 1 of 3\nok suite 2`);
});
