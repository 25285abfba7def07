import { once } from 'node:events';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import type { Client } from 'ssh2';
import { type Connection, tailOf } from '../connection';
import { linkFailure, reachFailure } from '../link-failures';
import { startLocal } from '../prefix';
import type { SshTarget } from './config';

/** The bytes to and from a host's SSH port. */
export function reach(target: SshTarget, jump: Client | null, connection: Connection): Promise<Duplex> {
  connection.signal.throwIfAborted();
  connection.step(`Reaching ${target.place}`);
  if (jump) return tunnel(jump, target, connection);
  const command = target.on('proxycommand');
  return command ? runProxyCommand(command, target, connection) : dial(target, connection);
}

async function dial(target: SshTarget, connection: Connection): Promise<Duplex> {
  const family = { inet: 4, inet6: 6 }[target.get('addressfamily') ?? ''];
  const localAddress = target.get('bindaddress');
  const socket = connect({ host: target.host, port: target.port, family, localAddress, noDelay: true });
  connection.onEnd(() => socket.destroy());
  try {
    await once(socket, 'connect', { signal: connection.signal });
    return socket;
  } catch (error) {
    throw reachFailure(target.place, error, target.local.platform);
  }
}

function tunnel(jump: Client, target: SshTarget, connection: Connection): Promise<Duplex> {
  return connection.wait(
    new Promise((resolve, reject) => {
      jump.forwardOut('127.0.0.1', 0, target.host, target.port, (error, channel) => {
        if (error) reject(linkFailure(`The jump host could not reach ${target.place}.`, error.message));
        else resolve(channel);
      });
    }),
  );
}

async function runProxyCommand(command: string, target: SshTarget, connection: Connection): Promise<Duplex> {
  const line = target.expand(command);
  // As OpenSSH does: through a shell, except on Windows.
  const argv =
    target.local.platform === 'win32'
      ? (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ''))
      : ['/bin/sh', '-c', `exec ${line}`];
  const process = await startLocal(argv, connection);
  const words = tailOf(process.stderr);
  void process.exited.then(() => connection.fail(linkFailure(`The ProxyCommand of ${target.place} ended.`, words())));

  // It has no end of its own, so that the failure above, with the command's last words, is the one told.
  const stream = new Duplex({
    read: () => process.stdout.resume(),
    write: (chunk: Buffer, _encoding, done) => process.stdin.write(chunk, () => done()),
  });
  process.stdout.on('data', (chunk) => stream.push(chunk) || process.stdout.pause());
  return stream;
}
