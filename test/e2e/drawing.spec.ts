import { expect, test, type Window } from '../support/app.ts';

const FAULT = 'This element cannot be drawn';

/** Makes React throw as it creates an element of this class, until the page is loaded again. */
function breakDrawingOf(app: Window, className: string) {
  return app.page.evaluate(
    ([broken, fault]) => {
      const setAttribute = Reflect.get(Element.prototype, 'setAttribute');
      Element.prototype.setAttribute = function (name, value) {
        if (name === 'class' && value.split(' ').includes(broken)) throw new Error(fault);
        setAttribute.call(this, name, value);
      };
    },
    [className, FAULT] as const,
  );
}

async function expectFailureOf(app: Window, part: string) {
  await expect(app.page.getByRole('alert').filter({ hasText: `${part} could not be shown.` })).toContainText(FAULT);
}

async function reload(app: Window) {
  await Promise.all([app.page.waitForEvent('load'), app.button('Reload').first().click()]);
  await expect(app.composer).toBeVisible();
  await expect(app.page.getByText('could not be shown')).toHaveCount(0);
  expect(new Set(app.errors.splice(0).map((stack) => stack.split('\n')[0]))).toEqual(new Set([`Error: ${FAULT}`]));
}

test('a row, a side pane or a dialog that fails to draw says so in its place, and the chat goes on', async ({
  world,
  app,
}, testInfo) => {
  world.faults({ turns: { Code: [{ say: '```\nsome code\n```' }] } });
  await app.ask('Before');
  await breakDrawingOf(app, 'code');
  await app.send('Code');
  await expectFailureOf(app, 'This message');
  await expect(app.transcript).toContainText('You said: Before');

  await breakDrawingOf(app, 'side-pane');
  for (const [command, part] of [
    ['toggle-sessions', 'The list of chats'],
    ['toggle-inspector', 'The inspector'],
  ] as const) {
    const panes = app.page.locator('.side-pane');
    const before = await panes.count();
    await app.menu(command);
    await expect(panes).toHaveCount(before - 1);
    await app.menu(command);
    await expectFailureOf(app, part);
  }
  await app.page.screenshot({ path: testInfo.outputPath('panes.png') });

  await breakDrawingOf(app, 'settings');
  await app.menu('settings');
  await expectFailureOf(app, 'This dialog');
  await app.page.screenshot({ path: testInfo.outputPath('dialog.png') });
  await app.page.keyboard.press('Escape');
  await expect(app.dialog).toBeHidden();

  await app.ask('After');
  await reload(app);
  await expect(app.transcript).toContainText(/You said: Before.*some code.*You said: After/s);
  await expect(app.sessions).toBeVisible();
  await expect(app.inspector).toBeVisible();
});

test('a chat that fails to draw leaves the others working, and a window that fails can be reloaded', async ({
  world,
  launch,
}, testInfo) => {
  world.seed('ours', ['Hi', 'From the app'], { title: 'Ours' });
  world.seed('theirs', ['Hi', 'From the CLI'], { title: 'Theirs', source: 'cli' });
  const app = await launch();
  await app.ready();
  await breakDrawingOf(app, 'roomy');
  await app.open('Theirs');
  await expectFailureOf(app, 'This chat');
  await app.open('Ours');
  await expect(app.transcript).toContainText('From the app');

  await app.composer.fill('Unsent words');
  await breakDrawingOf(app, 'toast');
  await app.menu('quote');
  await expectFailureOf(app, 'This window');
  await app.page.screenshot({ path: testInfo.outputPath('whole.png') });
  await reload(app);
  await expect(app.composer).toHaveValue('Unsent words');
  await expect(app.transcript).toContainText('From the app');
});
