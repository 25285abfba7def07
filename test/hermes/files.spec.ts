import { expect } from '../support/app.ts';
import { fileTabOf } from '../support/file-tab.ts';
import { noisePng } from '../support/images.ts';
import { checkScreen } from '../support/screens.ts';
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

test("Windows paths and names with spaces come through Hermes's reply whole", async ({ world, model, app }) => {
  // Here these are relative paths, so the files can really be there.
  const names = [
    'C:/Users/jo/a.png',
    'C:\\Users\\Jo Smith\\a.png',
    'C:\\Users\\jo\\.out\\_chart.png',
    'Screenshot 2026-12-27.png',
  ];
  names.forEach((name, index) => world.write(`project/${name}`, noisePng(40 + index, 20)));
  world.write('project/C:/Users/jo/report.txt', 'The figures.\n');
  const words = 'It is in C:\\Users\\jo\\.hermes\\_cache\\out.txt and on \\\\nas\\share now.';
  const lines = [
    words,
    `MEDIA:${names[0]}`,
    `MEDIA:${names[1]}`,
    `![chart](${names[2]})`,
    `MEDIA:${world.project}/${names[3]}`,
    '![by URL](file:///C:/Users/jo/a.png)',
    'See the [report](C:/Users/jo/report.txt).',
  ];
  model.scripts.paths = () => [{ text: lines.join('\n\n') }];
  await app.ask('Where #paths', 'See the report');
  await expect(app.transcript).toContainText(words);
  const widths = (images: HTMLImageElement[]) => images.map(({ naturalWidth }) => naturalWidth);
  await expect.poll(() => app.transcript.locator('.file-image img').evaluateAll(widths)).toEqual([40, 41, 42, 43, 40]);
  const file = fileTabOf(app);
  await file.open('report');
  await expect(file.body).toContainText('The figures.');
  await checkScreen(app, 'windows-paths', '.file-tab');
});
