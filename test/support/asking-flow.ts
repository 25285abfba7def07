import { expect, type Window } from './app.ts';

/** Answers a question, the sudo password, a skill's key and a subagent by keyboard. `look` is called at each sheet. */
export async function answerEverything(app: Window, secrets: string[], look: (name: string) => Promise<unknown>) {
  const { keyboard } = app.page;
  const question = app.page.getByRole('alertdialog', { name: 'Question' });
  await app.send('Paint it #ask');
  await expect(question).toContainText('Which colour?');
  await expect(question).toBeFocused();
  await look('question');
  await keyboard.press('2');
  await app.finished('Noted.');

  const masked = [
    ['Install it #sudo', 'Password', 'That is all for sudo.'],
    ['Will it rain? #key', 'FORECAST_KEY', 'That is all for the skill.'],
  ] as const;
  for (const [index, [prompt, label, reply]] of masked.entries()) {
    await app.send(prompt);
    await expect(question.getByLabel(label)).toBeFocused();
    await expect(question.getByLabel(label)).toHaveAttribute('type', 'password');
    await keyboard.type(secrets[index]!);
    await look(label);
    await keyboard.press('Enter');
    await app.finished(reply);
  }

  await app.send('Tidy up #delegaterisky');
  await expect(app.transcript).toContainText('A subagent has it.');
  await expect(app.sheet).toContainText(/A subagent asks to run a command[^]*Clear the build folder[^]*rm -rf/);
  await expect(app.button('Stop')).toBeHidden();
  await expect(app.sheet.getByRole('timer')).toBeHidden();
  await expect(app.transcript).toContainText('Waiting for you');
  await look('subagent');
  await app.sheet.getByRole('button', { name: 'Allow once' }).click();
  await expect(app.sheet).toBeHidden();
}
