import type { LaunchOptions } from './app.ts';
import { type LinkProxy, startProxy } from './link-proxy.ts';
import { type Sshd, startSshd, type SshdOptions } from './sshd.ts';
import { World } from './world.ts';

interface Server {
  /** The home on the server's side, where Hermes is off the PATH, as its installer leaves it. */
  world: World;
  sshd: Sshd;
  proxy: LinkProxy;
  sshConfig: string;
  /** Launches the app on it, with no Hermes on this computer. */
  flags: LaunchOptions;
  /** Launches the app with the windows that it had. */
  again: LaunchOptions;
}

export type Serve = (options?: Partial<SshdOptions>, world?: World) => Promise<Server>;

/** A fixture that starts servers, each a real sshd behind our proxy. */
export async function servers({}, use: (start: Serve) => Promise<void>) {
  const started: Server[] = [];
  await use(async (options, world = new World()) => {
    world.program('.local/bin/hermes', 'exec "$HOME/bin/hermes" "$@"');
    const sshd = await startSshd({ home: world.home, shell: '/bin/sh', ...options });
    const proxy = await startProxy(sshd.port);
    const sshConfig = await sshd.configThrough(proxy.port);
    const again = { again: true, env: { PATH: '/usr/bin:/bin' }, args: ['--ssh-config', sshConfig] };
    started.push({
      world,
      sshd,
      proxy,
      sshConfig,
      again,
      flags: { ...again, args: [...again.args, '--server', 'testbox'] },
    });
    return started.at(-1)!;
  });
  for (const { world, sshd, proxy } of started) {
    await proxy.stop();
    await sshd.stop();
    world.remove();
  }
}
