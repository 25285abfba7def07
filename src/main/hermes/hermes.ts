import { GuardedHost } from '#main/host/guarded-host';
import type { Host, HostProcess } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { type ExtensionStatus, type Feature, whyMissing } from '#shared/extension';
import type { Log } from '#shared/log';
import type { Agent } from './acp/agent';
import type { Launch } from './extension/launch';
import { GATEWAY_DAEMON } from './gateway-daemon';
import { History } from './history/history';
import { hermesCommand, type Install } from './install';
import { type Layout, readLayout } from './layout';
import { readKeyHider } from './setup/hidden-keys';

export interface HermesOptions {
  host: Host;
  log: Log;
  appVersion: string;
  /** The profile that the user chose, if any. */
  profile?: string;
  /** The user's setting, which counts from the next agent on. It is on unless this says otherwise. */
  usesExtension?(): boolean;
  /** Where Hermes is, as far as the user has said. Asked again at each search, with what the last one found. */
  locate(signal: AbortSignal, previous: Install | undefined): Promise<Install>;
}

export interface StartingAgent {
  agent: Agent;
  /** Settles when it has answered `initialize`. */
  initialized: Promise<void>;
}

/**
 * Without this, Hermes takes a subagent for an unattended script and runs its risky commands unasked. With it, they
 * are denied unless config.yaml allows them, as in Hermes's CLI. The chat's own commands are asked for either way.
 * Only with it does Hermes offer `cronjob`.
 *
 * A gateway's viewer does not get it. Early ones hand it on to the daemon, which would then take every bot and cron
 * job for one that a person watches.
 */
const AGENT_ENV = { HERMES_INTERACTIVE: '1' };

const SWITCHED_OFF = 'The extension is switched off in Settings.';

/** One profile of Hermes on one host. */
export class Hermes {
  readonly host: GuardedHost;
  readonly profile: string | undefined;
  /** As the last agent gave it. */
  version: string | null = null;
  #found: Promise<{ install: Install; history: History }> | null = null;
  #extension: ExtensionStatus | null = null;
  #previous: Install | undefined;

  constructor(private readonly options: HermesOptions) {
    this.host = new GuardedHost(options.host);
    this.profile = options.profile;
    this.host.spareDaemons(GATEWAY_DAEMON);
  }

  get usesExtension(): boolean {
    return this.options.usesExtension?.() ?? true;
  }

  async install(): Promise<Install> {
    return (await this.#find()).install;
  }

  async history(): Promise<History> {
    return (await this.#find()).history;
  }

  /** A path in the profile's folder on its host. `name` may have folders, with `/` on every platform. */
  async pathInHome(name: string, signal: AbortSignal): Promise<string> {
    return pathsOf(await this.host.facts(signal)).join((await this.install()).home, name);
  }

  /** As far as is known before an agent says: what the last one said, or else whether the extension could start. */
  async whyMissing(feature: Feature, signal: AbortSignal): Promise<string | null> {
    if (!this.usesExtension) return SWITCHED_OFF;
    if (this.#extension) return whyMissing(this.#extension, feature);
    const launch = await this.#extendedLaunch(await readLayout(this.host, await this.install(), signal), signal);
    return 'whyNot' in launch ? launch.whyNot : null;
  }

  /** Makes the next use search afresh, as after the user has installed Hermes or set its path. The profile stays. */
  forget(): void {
    this.#found = this.#extension = null;
  }

  /**
   * With the extension where it can, and otherwise as plain `hermes acp`. The signal ends the process, at any time.
   * `only` is a feature to start with even though the extension is switched off.
   */
  async startAgent(folder: string, signal: AbortSignal, only?: Feature): Promise<StartingAgent> {
    const { appVersion, log } = this.options;
    const install = await this.install();
    const [{ platform }, layout, hideKeys] = await Promise.all([
      this.host.facts(signal),
      readLayout(this.host, install, signal),
      readKeyHider(this.host, install, signal),
    ]);
    const spawn = async (launch?: Launch): Promise<HostProcess> => {
      const { env, ...acp } = hermesCommand({ ...install, ...launch }, ['acp'], folder);
      const command = { ...acp, env: layout.hasGateway ? env : { ...env, ...AGENT_ENV }, lasting: true };
      const process = await this.host.spawn(command, signal);
      if (launch?.preamble) process.stdin.write(launch.preamble);
      return process;
    };
    const launch = await this.#extendedLaunch(layout, signal, only);
    const isPlain = 'whyNot' in launch;
    // The protocol library loads while Hermes does.
    const [process, { Agent }] = await Promise.all([spawn(isPlain ? undefined : launch), import('./acp/agent')]);
    const agent = new Agent(process, log, hideKeys, platform);
    if (signal.aborted) void agent.end();
    else signal.addEventListener('abort', () => void agent.end());
    const start = isPlain ? launch : { startPlain: spawn, whyNot: only ? SWITCHED_OFF : null };
    const initialized = agent.initialize(appVersion, start).then(() => {
      this.version = agent.greeting.version;
      if (!isPlain && !only) this.#extension = agent.extension.status;
    });
    return { agent, initialized };
  }

  async #extendedLaunch(layout: Layout, signal: AbortSignal, only?: Feature): Promise<Launch | { whyNot: string }> {
    if (layout.hasGateway) return { whyNot: 'This Hermes runs its chats in a gateway, which offers its own features.' };
    if (!this.usesExtension && !only) return { whyNot: SWITCHED_OFF };
    return (await import('./extension/launch')).extendedLaunch(this, layout, signal, only);
  }

  #find(): Promise<{ install: Install; history: History }> {
    // Many callers share one search, so none of them may cancel it.
    const found = (this.#found ??= this.options.locate(new AbortController().signal, this.#previous).then((install) => {
      this.#previous = install;
      const { root, home, database, program } = install;
      for (const path of [root, home, database, ...(Array.isArray(program) ? program : [])]) this.host.allow(path);
      return { install, history: new History(this.host, install.database) };
    }));
    found.catch(() => this.#found === found && this.forget());
    return found;
  }
}
