import { expect, onTestFinished } from 'vitest';
import { whyMissing } from '#shared/extension';
import { describeExtended } from '../../support/extended';
import { startModel } from '../../support/scripted-model';

const CONFIG = '.hermes/config.yaml';

describeExtended((test) => {
  test('with the extension switched off, a reopened chat still sends its endpoint no other key', async ({
    world,
    open,
  }) => {
    const work = await startModel();
    onTestFinished(work.stop);
    const named = `providers: {work: {base_url: '${work.url}', api_key: work-key}}\n`;
    world.write(CONFIG, world.read(CONFIG).replace('api_key: none', 'api_key: main-key') + named);
    const app = await open({ settings: { useExtension: false } });
    await app.chat.choose({ modelId: 'custom:work:scripted-large' });
    await app.ask('One');
    const again = await app.relaunch();
    await again.ask('Two');
    expect([work.requests.length, [...work.keys], again.view.notice]).toEqual([2, ['work-key'], null]);
    expect(whyMissing(again.view.session.extension!, 'own_keys')).toBeNull();
    expect(whyMissing(again.view.session.extension!, 'rewind')).toContain('switched off in Settings');
  });
});
