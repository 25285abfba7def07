import ssh2, { type Client, type ClientErrorExtensions, type ExecOptions } from 'ssh2';
import { FailureError, toFailure } from '#shared/failure';
import type { LinkStage } from '#shared/link';
import type { Connection, Shell } from '../connection';
import { linkFailure, USE_SYSTEM_SSH } from '../link-failures';
import type { Route } from '../options';
import { allowedAlgorithms } from './algorithms';
import { resolveChain, type SshTarget } from './config';
import { unhonouredDirectives } from './directives';
import { prepareHostKeyCheck } from './host-key';
import { agentSocket } from './identities';
import { Login } from './login';
import { reach } from './transport';
import { offerVariables } from './variables';

type SshRoute = Extract<Route, { type: 'ssh' }>;

/** Logs in, through any jump hosts, and opens the one session that the connection needs. */
export async function openSsh(route: SshRoute, connection: Connection): Promise<Shell> {
  connection.step('Reading the SSH config');
  const { jumps, server } = await resolveChain(
    connection.options.local,
    route.destination,
    route.sshConfig,
    connection.signal,
  );
  let jump: Client | null = null;
  for (const target of jumps) jump = await logIn(target, jump, connection);
  const client = await logIn(server, jump, connection, (stage) => connection.options.onStagePassed?.(stage));
  return openShell(client, server, connection);
}

async function logIn(
  target: SshTarget,
  jump: Client | null,
  connection: Connection,
  passed?: (stage: LinkStage) => void,
): Promise<Client> {
  const unhonoured = unhonouredDirectives(target);
  if (unhonoured.length > 0) {
    connection.notice(`The built-in SSH client goes without ${unhonoured.join(', ')} for ${target.place}.`);
  }
  const login = new Login(
    target,
    connection,
    unhonoured.filter((name) => /Certificate|PKCS11|Hostbased/.test(name)),
  );
  const hostKey = await prepareHostKeyCheck(target, connection);
  const sock = await reach(target, jump, connection);
  const fail = (error: unknown): void => connection.fail(new FailureError(toFailure(error)));
  const client = new ssh2.Client();
  let greeted = false;
  client
    .on('banner', (text) => connection.showBanner(text))
    .on('change password', () => {
      const cause = `The password on ${target.place} has expired.`;
      fail(new FailureError({ kind: 'login', cause, remedy: 'Change it with `ssh` in a terminal.' }));
    })
    .on('close', () => fail(linkFailure(`${target.place} closed the connection.`)))
    .on('error', (error) => {
      // After a key that would not sign, the login goes on to the next.
      if (error.level !== 'agent') fail(sshFailure(error, target, login));
    })
    .once('handshake', () => passed?.('host-key'))
    .connect({
      sock,
      username: target.user,
      // The connection has its own clock, which stops while the user thinks.
      readyTimeout: 0,
      agent: agentSocket(target),
      algorithms: { ...allowedAlgorithms(target), serverHostKey: hostKey.algorithms },
      hostVerifier: (key: Buffer, accept: (valid: boolean) => void): void => {
        if (!greeted) passed?.('reach');
        greeted = true;
        hostKey
          .verify(key)
          .then(() => connection.signal.aborted || accept(true))
          .catch(fail);
      },
      authHandler: (offered, _partly, next): void => {
        if (!connection.signal.aborted) login.next(offered).then(next).catch(fail);
      },
    });
  connection.onEnd(() => client.end());
  await connection.wait(new Promise<void>((resolve) => client.once('ready', resolve)));
  passed?.('login');
  return client;
}

function sshFailure(error: Error & ClientErrorExtensions, target: SshTarget, login: Login): FailureError {
  if (/too many authentication failures/i.test(error.message)) return login.refusal();
  if (!/no matching/i.test(error.message))
    return linkFailure(`The connection to ${target.place} broke.`, error.message);
  return new FailureError({
    kind: 'invalid',
    cause: `${target.place} and the built-in client have no algorithm in common.`,
    remedy: USE_SYSTEM_SSH,
    details: error.message,
  });
}

async function openShell(client: Client, target: SshTarget, connection: Connection): Promise<Shell> {
  connection.step('Opening a shell');
  offerVariables(client, target);
  const open = (options: ExecOptions & { agentForward?: boolean }): Promise<Shell> =>
    connection.wait(
      new Promise((resolve, reject) => {
        client.exec('sh', options, (error, channel) => {
          if (error) reject(linkFailure(`${target.place} would not open a shell.`, error.message));
          else resolve({ stdin: channel, stdout: channel, stderr: channel.stderr });
        });
      }),
    );
  if (!target.on('forwardagent')) return open({});
  try {
    return await open({ agentForward: true });
  } catch {
    const shell = await open({});
    connection.notice(`${target.place} does not allow ForwardAgent.`);
    return shell;
  }
}
