import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { listen } from './link-proxy';
import { processesWith } from './processes';

export interface SshdOptions {
  /** HOME on the server's side. */
  home: string;
  /** More of the server's environment, such as a PATH. */
  env?: Record<string, string>;
  /** Stands for the login shell. */
  shell?: string;
  /** Lines of sshd_config, which win over ours. */
  config?: string[];
  hostKeyTypes?: string[];
}

export interface Sshd {
  port: number;
  /** A client config with the alias `testbox`, its key and its known_hosts. */
  sshConfig: string;
  /** Holds `id`, `authorized_keys`, `known_hosts` and `host_<type>`. */
  folder: string;
  /** TMPDIR on the server's side, where relays have their sockets. */
  tmp: string;
  /** Writes another client config, whose `testbox` goes through this port, such as a proxy's. */
  configThrough(port: number): Promise<string>;
  log(): string;
  /** The processes that live and descend from this server's sessions, detached or not. */
  processes(): Promise<{ pid: number; command: string }[]>;
  stop(): Promise<void>;
}

/** A real OpenSSH server on loopback, for the current user, with all its files in a temporary folder. Needs Linux. */
export async function startSshd(options: SshdOptions): Promise<Sshd> {
  const { home, env, shell, config = [], hostKeyTypes = ['ed25519'] } = options;
  const folder = await mkdtemp(join(tmpdir(), 'sshd-'));
  const at = (name: string): string => join(folder, name);
  const tmp = at('tmp');
  await mkdir(tmp);
  // As root, sshd will not start without the empty folder that its service would make.
  if (process.getuid?.() === 0) await mkdir('/run/sshd', { recursive: true, mode: 0o755 });
  const [userKey, ...hostKeys] = await Promise.all([
    makeKey(at('id')),
    ...hostKeyTypes.map((type) => makeKey(at(`host_${type}`), { type })),
  ]);
  await writeFile(at('authorized_keys'), userKey);

  const variables = Object.entries({ HOME: home, TMPDIR: tmp, ...env, PETASOS_TEST_SSHD: folder });
  await writeLines(at('sshd_config'), [
    ...config,
    ...hostKeyTypes.map((type) => `HostKey ${at(`host_${type}`)}`),
    'ListenAddress 127.0.0.1',
    `AuthorizedKeysFile ${at('authorized_keys')}`,
    `SetEnv ${variables.map(([name, value]) => JSON.stringify(`${name}=${value}`)).join(' ')}`,
    ...(shell ? [`ForceCommand exec ${shell} -c "$SSH_ORIGINAL_COMMAND"`] : []),
    'PidFile none',
    'StrictModes no',
    'UsePAM no',
    'PermitUserRC no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    'MaxStartups 200',
    'LogLevel VERBOSE',
  ]);
  const { port, daemon, log } = await launch(at('sshd_config'));

  const known: string[] = [];
  async function configThrough(through: number): Promise<string> {
    known.push(...hostKeys.map((key) => `[127.0.0.1]:${through} ${key.trim()}`));
    await writeLines(at('known_hosts'), known);
    return writeLines(at(`config_${through}`), [
      'Host testbox',
      'HostName 127.0.0.1',
      `Port ${through}`,
      `User ${userInfo().username}`,
      `IdentityFile ${at('id')}`,
      'IdentityAgent none',
      `UserKnownHostsFile ${at('known_hosts')}`,
      'GlobalKnownHostsFile none',
    ]);
  }
  const processes = (): ReturnType<Sshd['processes']> => processesWith(`PETASOS_TEST_SSHD=${folder}`);

  return {
    port,
    sshConfig: await configThrough(port),
    folder,
    tmp,
    configThrough,
    log,
    processes,
    async stop() {
      if (daemon.kill()) await once(daemon, 'exit');
      // One may go by itself in between.
      await Promise.allSettled((await processes()).map(async ({ pid }) => process.kill(pid, 'SIGKILL')));
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

/** Gives the public half. */
export async function makeKey(path: string, { type = 'ed25519', passphrase = '' } = {}): Promise<string> {
  const size = type === 'rsa' ? ['-b', '2048'] : [];
  await promisify(execFile)('ssh-keygen', ['-q', '-t', type, ...size, '-N', passphrase, '-C', 'test', '-f', path]);
  return readFile(`${path}.pub`, 'utf8');
}

export async function writeLines(path: string, lines: string[]): Promise<string> {
  await writeFile(path, lines.map((line) => `${line}\n`).join(''));
  return path;
}

/** sshd cannot pick a port, and another test may take the one that we found free. */
async function launch(config: string, tries = 5): Promise<{ port: number; daemon: ChildProcess; log: () => string }> {
  const probe = createServer();
  const port = await listen(probe);
  await new Promise((resolve) => probe.close(resolve));
  const daemon = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', config, '-p', String(port)], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  const listening = await new Promise<boolean>((resolve, reject) => {
    daemon.on('error', reject).on('close', () => resolve(false));
    daemon.stderr.on('data', (chunk) => {
      log += String(chunk);
      if (log.includes('Server listening')) resolve(true);
    });
  });
  if (listening) return { port, daemon, log: () => log };
  if (tries > 1 && log.includes('Address already in use')) return launch(config, tries - 1);
  throw new Error(`sshd did not start: ${log}`);
}
