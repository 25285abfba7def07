import { expect } from 'vitest';
import { nextRequest } from '../../support/asking';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';

test('a request for a patch of several files has a diff for each, and loses no line', async ({ world }) => {
  const files = [
    { path: 'a b.js', patch: '*** Begin Patch\n*** Update File: a b.js\n-x\n+*** Add File: not one\n' },
    { path: 'c.py', patch: '*** Move File: c.py -> d.py\r\n' },
    { path: 'e', patch: '*** Delete File: e\n*** End Patch' },
  ];
  const content = [{ type: 'diff', path: 'a b.js, e, c.py, d.py', newText: files.map(({ patch }) => patch).join('') }];
  const options = [{ optionId: 'no', kind: 'reject_once', name: 'No' }];
  world.faults({ turns: { Go: [{ ask: { options, toolCall: { toolCallId: 'a', content } } }, { until: 'never' }] } });
  const app = new Headless(world);
  app.send('Go');
  expect((await nextRequest(app)).diffs).toEqual(files);
});
