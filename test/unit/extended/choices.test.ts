import { expect } from 'vitest';
import { ModelInventory } from '#main/chat/model-inventory';
import { chooseEffort, setDefaults, shownIn } from '../../support/choices';
import { describeExtended } from '../../support/extended';
import { signal } from '../../support/unit';

describeExtended((test) => {
  test('a stored chat shows its choices and takes new ones with no agent', async ({ world, open }) => {
    const first = await open();
    await chooseEffort(first, 'high');
    await first.ask('One');
    const app = await first.relaunch();
    await expect.poll(() => shownIn(app)).toEqual([expect.stringMatching(/:scripted$/), 'high', 'default']);

    await app.chat.choose({ modelId: 'custom:scripted-large', modeId: 'accept_edits' });
    await chooseEffort(app, 'low');
    const chosen = ['custom:scripted-large', 'low', 'accept_edits'];
    expect([shownIn(app), world.agents()]).toEqual([chosen, []]);
    await app.ask('Two');
    expect([shownIn(app), world.model.calls().at(-1)!.model]).toEqual([chosen, 'scripted-large']);
  });

  test('an empty chat follows the defaults as they change, and one that is refused spares the others', async ({
    world,
    open,
  }) => {
    const app = await open({ settings: {} });
    await setDefaults(app, { modelId: 'custom:scripted-large', effort: 'low', modeId: 'accept_edits' });
    await app.atRest();
    expect(shownIn(app)).toEqual(['custom:scripted-large', 'low', 'accept_edits']);

    await setDefaults(app, { effort: null, modeId: 'reckless' });
    await app.atRest();
    expect(shownIn(app)).toEqual(['custom:scripted-large', 'default', 'default']);
    expect(app.view.notice).toMatchObject({ failure: { cause: expect.stringContaining('without the mode reckless') } });
    await app.ask('Hi');
    expect(world.model.calls().map(({ model }) => model)).toEqual(['scripted-large']);
  });

  test('the list of models is kept until the config changes, and is not shown with the extension off', async ({
    world,
    open,
  }) => {
    const settings = { useExtension: true };
    const first = await open({ settings });
    const found = await new ModelInventory(first.workspace.context, signal).find();
    expect(found?.models).toContainEqual(expect.objectContaining({ name: 'scripted-large', group: 'Custom endpoint' }));

    const inventory = new ModelInventory((await first.relaunch()).workspace.context, signal);
    expect(await inventory.known()).toEqual(found);
    world.write('.hermes/.env', 'ACME_API_KEY=new\n');
    expect(await inventory.known()).toEqual({ ...found, isStale: true });
    settings.useExtension = false;
    expect([await inventory.known(), await inventory.find()]).toEqual([null, null]);
  });
});
