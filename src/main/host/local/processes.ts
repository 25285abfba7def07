import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { closingFailure, fileFailure } from '../failures';
import type { Command, Exit, HostFacts, HostProcess, HostTerminal, TerminalSize } from '../host';
import { Guard } from './guard';
import { endTree, isGroupAlive, type TreeRoot } from './process-tree';
import { loadTerminals, startPiped } from './start';

/** Output that is still open this long after its program exited is held by a child that the program left behind. */
const LAST_OUTPUT_MS = 300;

/** The programs and terminals that one host has started. */
export class Processes {
  readonly #guard = new Guard();
  readonly #enders = new Set<() => Promise<void>>();
  #spared: RegExp | null = null;
  #closed = false;

  spareDaemons(pattern: string): void {
    this.#spared = new RegExp(pattern, 's');
    this.#guard.spareDaemons(pattern);
  }

  async spawn(facts: HostFacts, command: Command): Promise<HostProcess> {
    this.#check(command.cwd);
    const child = startPiped(facts, command);
    if (child.pid === undefined) throw fileFailure(command.argv[0] ?? '', (await once(child, 'error'))[0]);
    // A write to a program that has gone is no error of its own: `exited` tells of that.
    child.stdin.on('error', () => child.stdin.destroy());
    const [stdout, stderr] = [child.stdout.pipe(new PassThrough()), child.stderr.pipe(new PassThrough())];

    const gone = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
    const closed = new Promise((resolve) => child.once('close', resolve));
    const exited = gone.then(async (exit) => {
      await Promise.all([finish(child.stdout, stdout, closed), finish(child.stderr, stderr, closed)]);
      return exit;
    });
    const end = this.#track(facts, { pid: child.pid, exited: gone, hangUp: () => child.stdin.end() });
    return { stdin: child.stdin, stdout, stderr, exited, end };
  }

  async openTerminal(facts: HostFacts, command: Command, size: TerminalSize): Promise<HostTerminal> {
    const startTerminal = await loadTerminals(facts);
    this.#check(command.cwd);
    const terminal = startTerminal({ ...command, env: { COLORTERM: 'truecolor', ...command.env } }, size);
    const output = new Readable({ read: () => terminal.resume() });
    terminal.onData((data) => output.push(data) || terminal.pause());
    let open = true;
    const exited = new Promise<Exit>((resolve) => {
      terminal.onExit(({ exitCode, signal }) => {
        open = false;
        output.push(null);
        resolve(signal ? { code: null, signal: `signal ${signal}` } : { code: exitCode, signal: null });
      });
    });
    // An interactive shell ignores TERM, and leaves on a hang-up.
    const end = this.#track(facts, { pid: terminal.pid, exited, hangUp: () => open && terminal.kill() });
    return {
      output,
      write: (input) => open && terminal.write(input),
      resize: ({ columns, rows }) => open && terminal.resize(columns, rows),
      exited,
      end,
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#enders].map((end) => end()));
    this.#guard.close();
  }

  #check(cwd: string | undefined): void {
    if (this.#closed) throw closingFailure();
    // Node blames the program for a missing folder.
    if (cwd !== undefined && !existsSync(cwd)) throw fileFailure(cwd, { code: 'ENOENT' });
  }

  /** When a program exits, what it leaves in its group goes too, before the group's number can be reused. */
  #track(facts: HostFacts, root: TreeRoot): () => Promise<void> {
    const { pid, exited } = root;
    let ending: Promise<void> | undefined;
    const release = (): void => {
      this.#enders.delete(end);
      this.#guard.release(pid);
    };
    const end = (): Promise<void> => (ending ??= endTree(facts, root, this.#spared).finally(release));
    this.#guard.watch(facts, pid);
    this.#enders.add(end);
    void exited.then(async () => {
      if (facts.platform === 'win32') this.#enders.delete(end);
      else if (isGroupAlive(pid)) await end();
      // Listing all processes would cost more than a short program does.
      else ending ??= Promise.resolve().then(root.hangUp).finally(release);
    });
    return end;
  }
}

/** Ends `to` once `from` has ended, or has had time to give up all that the program wrote. */
async function finish(from: Readable, to: PassThrough, closed: Promise<unknown>): Promise<void> {
  if (from.readableEnded) return;
  from
    .unpipe(to)
    .on('data', (chunk) => to.write(chunk))
    .resume();
  await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, LAST_OUTPUT_MS).unref())]);
  from.destroy();
  to.end();
}
