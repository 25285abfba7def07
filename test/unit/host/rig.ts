import { mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { GATEWAY_DAEMON } from '#main/hermes/gateway-daemon';
import { LocalHost } from '#main/host/local/local-host';
import { RemoteHost, type RemoteOptions, type Route } from '#main/host/remote/remote-host';
import { type Failure, FailureError } from '#shared/failure';
import type { LinkQuestion, LinkStage, LinkStatus } from '#shared/link';
import { type LinkProxy, startProxy } from '../../support/link-proxy';
import { type Sshd, type SshdOptions, startSshd, writeLines } from '../../support/sshd';

export { isAlive } from '../../support/processes';

export const signal = new AbortController().signal;

export function localHost(home: string, env: Record<string, string> = {}): LocalHost {
  return new LocalHost({
    log: () => undefined,
    launchEnv: { HOME: home, PATH: '/usr/bin:/bin', SHELL: '/bin/sh', ...env },
  });
}

export async function makeFolder(): Promise<string> {
  return realpath(await mkdtemp(join(tmpdir(), 'host-')));
}

/** All that is named `test…` lasts for one test. */
export async function testFolder(): Promise<string> {
  const folder = await makeFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export async function testServer(options: Partial<SshdOptions> = {}): Promise<Sshd & { home: string }> {
  const home = options.home ?? (await testFolder());
  const sshd = await startSshd({ ...options, home });
  onTestFinished(() => sshd.stop());
  return { ...sshd, home };
}

export async function testProxy(sshd: Sshd): Promise<{ proxy: LinkProxy; route: Route }> {
  const proxy = await startProxy(sshd.port);
  onTestFinished(() => proxy.stop());
  return { proxy, route: testbox(await sshd.configThrough(proxy.port)) };
}

export interface Watched {
  host: RemoteHost;
  questions: LinkQuestion[];
  statuses: LinkStatus[];
  stages: LinkStage[];
  banners: string[];
  notices: string[];
  logged: string[];
}

/** Questions get the answers in order, and then a refusal. */
export async function testHost(
  route: Route,
  { answers = [], env, ...options }: Partial<RemoteOptions> & { answers?: string[]; env?: Record<string, string> } = {},
): Promise<Watched> {
  const local = localHost(await testFolder(), env);
  const seen: Omit<Watched, 'host'> = { questions: [], statuses: [], stages: [], banners: [], notices: [], logged: [] };
  const host = new RemoteHost({
    route,
    local,
    relay: true,
    log: (_source, line) => seen.logged.push(line),
    ask: async (question) => answers[seen.questions.push(question) - 1] ?? null,
    onBanner: (text) => seen.banners.push(text),
    onNotice: (text) => seen.notices.push(text),
    onStagePassed: (stage) => seen.stages.push(stage),
    ...options,
  });
  host.spareDaemons(GATEWAY_DAEMON);
  host.statusChanged.add((status) => seen.statuses.push(status));
  onTestFinished(async () => {
    await host.close();
    await local.close();
  });
  return { host, ...seen };
}

export function testbox(sshConfig: string): Route {
  return { type: 'ssh', destination: 'testbox', sshConfig };
}

export function statusOf(host: RemoteHost, type: LinkStatus['type']): Promise<void> {
  return new Promise((resolve) => {
    if (host.status.type === type) return resolve();
    const stop = host.statusChanged.add((status) => {
      if (status.type !== type) return;
      stop();
      resolve();
    });
  });
}

export async function failureOf(work: Promise<unknown>): Promise<Failure> {
  try {
    await work;
  } catch (error) {
    if (error instanceof FailureError) return error.failure;
    throw error;
  }
  throw new Error('It did not fail.');
}

/** Gives a way to see all that the stream has said so far. */
export function heard(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
  return () => text;
}

/** The server's `testbox`, with these lines winning over its own. */
export async function routeWith(sshd: Sshd, lines: string[]): Promise<Route> {
  const usual = await readFile(sshd.sshConfig, 'utf8');
  return testbox(await writeLines(join(await testFolder(), 'config'), ['Host testbox', ...lines, usual]));
}
