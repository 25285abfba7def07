import { expect } from '../support/app.ts';
import { fileTabOf } from '../support/file-tab.ts';
import { test } from './real.ts';

test('a file that Hermes makes opens from its reply, and follows its next change', async ({ model, app }) => {
  const run = (command: string) => ({ calls: [{ name: 'terminal', args: { command } }] });
  model.scripts.make = () => [run('seq 11 15 > counted.txt'), { text: 'It is in `counted.txt:2`.' }];
  model.scripts.again = () => [run('seq 21 25 > counted.txt'), { text: 'Counted anew.' }];
  const file = fileTabOf(app);
  await app.ask('Count #make', 'It is in');
  await file.open('counted.txt:2');
  await expect(file.marked).toHaveText('12');
  await app.ask('Count #again', 'Counted anew.');
  await expect(file.marked).toHaveText('22');
});
