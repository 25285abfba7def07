import { expect } from 'vitest';
import { signal, test } from '../../support/unit';
import { CODE, installWithoutVenv } from './later-install';

const GATEWAY_FILE = `${CODE}/acp_adapter/gateway_server.py`;

test('once Hermes has a gateway, which would inherit it, an agent is not told that a person is there', async ({
  world,
  hermes,
}) => {
  installWithoutVenv(world);
  const startOne = async (): Promise<void> => {
    const { agent, initialized } = await hermes.startAgent(world.project, signal);
    await initialized.finally(() => agent.end());
  };
  await startOne();
  world.write(GATEWAY_FILE, '');
  await startOne();
  // Another Hermes that merely shares the home has no gateway.
  world.installHermes('bin/hermes');
  hermes.forget();
  await startOne();
  expect(world.received('start').map(({ env }) => env.HERMES_INTERACTIVE)).toEqual(['1', undefined, '1']);
});
