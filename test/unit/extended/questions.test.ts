import { expect } from 'vitest';
import { lastResult, reply } from '../../support/asking';
import { describeExtended } from '../../support/extended';

describeExtended((test) => {
  test('the model gets the choice, the typed answer, or word of a skip', async ({ world, open, minor }) => {
    const app = await open();
    async function exchange(prompt: string, answer: string[] | null) {
      app.send(prompt);
      const { message, fields } = await reply(app, answer);
      await app.atRest();
      const heard: unknown = JSON.parse(lastResult(world)!.slice('tool: '.length)).user_response;
      return { message, choices: fields[0]!.choices.map(({ id }) => id), takesMany: fields[0]!.takesMany, heard };
    }

    expect(await exchange('#ask', ['Green'])).toEqual({
      message: 'Which colour?',
      choices: ['Red (Recommended)', 'Green', 'Blue'],
      takesMany: false,
      heard: 'Green',
    });
    expect(await exchange('#askopen', ['Crème "brûlée"\n日本語'])).toMatchObject({
      choices: [],
      heard: 'Crème "brûlée"\n日本語',
    });
    expect(await exchange('#ask', null)).toMatchObject({ heard: 'The user skipped this question.' });
    if (minor < 20) return;
    expect(await exchange('#askmany', ['Lint', 'one, two'])).toMatchObject({
      takesMany: true,
      heard: ['Lint', 'one, two'],
    });
  });
});
