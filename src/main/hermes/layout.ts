import type { Host } from '#main/host/host';
import { pathsOf } from '#main/host/paths';
import { splitWords } from '#shared/shell-words';
import { hermesCommand, type Install } from './install';

const HEAD_BYTES = 1000;

/** A script with one command, which takes the script's arguments and has no variable in it. */
const FORWARDER = /^#!.*\n(?:unset \w+\n)*exec ([^$`\n]+) "\$@"\s*$/;

/** What the files behind the Hermes command show, without running it. A wrapper of the user's own shows nothing. */
export interface Layout {
  /** The start of the command's file. */
  head: string;
  /** The file that the command comes down to, past links and the installer's forwarding script or copy. */
  target: string;
  /** The folder of Hermes's code, where its installer put it. */
  code: string;
  /** It has launchers that answer `--print-runtime-command`. */
  hasRuntimeCommand: boolean;
  /** Its `hermes acp` is a viewer of the gateway daemon. */
  hasGateway: boolean;
}

/** Read afresh each time, since `hermes update` may change it while the app is open. */
export async function readLayout(host: Host, install: Install, signal: AbortSignal): Promise<Layout> {
  const program = install.batchFile ?? hermesCommand(install, []).argv[0] ?? '';
  const [facts, [file], bytes] = await Promise.all([
    host.facts(signal),
    host.stat([program], signal),
    // Starting the program will say what is wrong with it, if anything is.
    host.readFile(program, HEAD_BYTES, signal).catch(() => undefined),
  ]);
  const paths = pathsOf(facts);
  const head = new TextDecoder().decode(bytes);
  const target = forwardedTo(head) ?? file?.realPath ?? program;

  // The target lies in `<code>/venv/bin` or `<code>/.hermes/bin`. Windows has a copy in `<root>\bin` or `<code>\bin`.
  const above = paths.join(target, '../..');
  const isCopy = facts.platform === 'win32' && !/^(\.?venv|\.hermes)$/.test(paths.basename(above));
  const code = isCopy ? above.replace(/(\\hermes-agent|\\)?$/, '\\hermes-agent') : paths.dirname(above);
  const names = ['hermes_bootstrap.py', '.hermes/bin', 'acp_adapter/gateway_server.py', 'venv/Scripts/hermes.exe'];
  const [isCode, launchers, gateway, inVenv] = await host.stat(
    names.map((name) => paths.join(code, name)),
    signal,
  );
  const isWrapper = !install.batchFile && /\.(cmd|bat)$/i.test(program);
  const hasRuntimeCommand = Boolean(isCode && launchers) && !isWrapper;
  const original = isCopy && !hasRuntimeCommand && /\\bin\\hermes\.exe$/i.test(target) ? inVenv?.realPath : undefined;
  return { head, target: original ?? target, code, hasRuntimeCommand, hasGateway: Boolean(gateway) };
}

/** The installer's script does nothing but start a program, or a Python with Hermes's own script. */
function forwardedTo(head: string): string | undefined {
  const [program, ...args] = splitWords(FORWARDER.exec(head)?.[1] ?? '');
  const addsNothing = args.length <= 1 && args.every((script) => script.endsWith('/hermes'));
  return program?.startsWith('/') && addsNothing ? program : undefined;
}
