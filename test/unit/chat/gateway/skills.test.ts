import { expect } from 'vitest';
import { test } from '../../../support/gateway-chat';
import { installSkill } from '../../../support/skills';
import { submit, type } from '../../../support/typing';

test("a gateway gets the commands that it lists and the skills that it does not, but not the CLI's", async ({
  world,
  app,
}) => {
  installSkill(world, 'tidy');
  await type(app, '/tidy the hall', '/title Chores', '/undo');
  expect(await submit(app, '/rollback')).toEqual({ type: 'kept' });
  expect(world.prompts()).toEqual(['/tidy the hall', '/title Chores', '/undo']);
});
