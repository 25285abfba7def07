import { expect, test } from '../support/app.ts';
import { answerEverything } from '../support/asking-flow.ts';
import { filesWith } from '../support/secrets.ts';

test('Hermes asks a question, for a password and for a key, and a subagent asks after the turn', async ({
  world,
  launch,
}) => {
  world.use('0.20.0');
  world.extend();
  const app = await launch();
  await answerEverything(app, ['hunter-one', 'hunter-two'], (name) =>
    app.page.screenshot({ path: test.info().outputPath(`${name}.png`) }),
  );
  const results = world.model.calls().flatMap(({ messages }) => messages.map(({ content }) => content));
  expect(results.join()).toMatch(/"user_response":"Green"[^]*"output":"ok"[^]*"setup_needed":false/);
  expect(filesWith(world, 'hunter', 'data')).toEqual([]);
});
