import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { createServer } from 'node:net';
import { join } from 'node:path';
import ssh2, { type AuthContext } from 'ssh2';
import { onTestFinished } from 'vitest';
import type { Route } from '#main/host/remote/remote-host';
import { listen } from '../../support/link-proxy';
import { makeKey, writeLines } from '../../support/sshd';
import { testbox, testFolder } from './rig';

/** For logins that a real sshd could check only against a real account. Its user is `ada`, who has a key. */
export async function mockServer(
  authenticate: (context: AuthContext) => void,
  banner?: string,
): Promise<{ route: Route; port: number; config: string; exchanges: string[] }> {
  const exchanges: string[] = [];
  const folder = await testFolder();
  const [hostKey] = await Promise.all([makeKey(join(folder, 'host')), makeKey(join(folder, 'id'))]);
  const ssh = new ssh2.Server({ hostKeys: [await readFile(join(folder, 'host'))], banner }, (client) => {
    client.on('handshake', ({ kex }) => exchanges.push(kex));
    client.on('authentication', authenticate).on('error', () => client.end());
    client.on('session', (accept) =>
      accept().on('exec', (start, _reject, { command }) => {
        const channel = start();
        const shell = spawn('sh', ['-c', command], { env: { HOME: folder, PATH: '/usr/bin:/bin' } });
        shell.stdout.pipe(channel);
        channel.pipe(shell.stdin).on('error', () => channel.destroy());
        client.on('close', () => shell.stdin.end());
      }),
    );
  });
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    ssh.injectSocket(socket);
  });
  const port = await listen(server);
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const config = await writeLines(join(folder, 'config'), [
    'HostName 127.0.0.1',
    `Port ${port}`,
    'User ada',
    `IdentityFile ${join(folder, 'id')}`,
    `UserKnownHostsFile ${await writeLines(join(folder, 'known_hosts'), [`[127.0.0.1]:${port} ${hostKey}`])}`,
  ]);
  return { route: testbox(config), port, config, exchanges };
}
