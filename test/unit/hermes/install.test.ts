import { join } from 'node:path';
import { expect } from 'vitest';
import { findInstall } from '#main/hermes/install';
import { signal, test } from '../../support/unit';

test('a later search keeps the profile, unless it finds another Hermes home', async ({ world, host }) => {
  const previous = await findInstall(host, {}, signal);
  world.write('.hermes/active_profile', 'work');
  world.write('elsewhere/active_profile', 'play');

  expect(await findInstall(host, {}, signal)).toMatchObject({ profile: 'work' });
  expect(await findInstall(host, { previous }, signal)).toMatchObject({ profile: 'default', home: world.hermesHome });
  expect(await findInstall(host, { previous, home: join(world.home, 'elsewhere') }, signal)).toMatchObject({
    profile: 'play',
  });
});
