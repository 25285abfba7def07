import type { HostFacts } from '#main/host/host';
import { expandHome } from '#main/host/paths';

const PYTHON = /(?:^|[\\/])py(?:thon[\d.]*)?(?:\.exe)?$/i;
const OTHER_INTERPRETER = /(?:^|[\\/])(?:sh|bash|zsh|node)(?:\.exe)?$/i;

/** Flags of Python's that take no value, such as `-u`. */
const PLAIN_FLAG = /^-[bBdEIOPqsSuv]+$/;

/**
 * Keeps a Hermes command that the user set from loading code out of the chat's folder, where it runs. A script's
 * relative path starts in the home folder, as the program's does. Python's `-m` and `-c` import from the working folder
 * first, unless it is given `-P`, which every Python that can run Hermes has.
 */
export function apartFromFolder(facts: HostFacts, argv: string[]): string[] {
  const python = argv.findIndex((word) => PYTHON.test(word));
  const at = argv.findIndex((word, index) => index > Math.max(python, 0) && !PLAIN_FLAG.test(word));
  const word = argv[at];
  if (word === undefined) return argv;
  if (python >= 0 && /^-[mc]/.test(word)) return argv.toSpliced(at, 0, '-P');
  // Behind another program, such as `docker exec`, a path need not be this host's.
  const isScript = !word.startsWith('-') && (python === 0 || (python < 0 && OTHER_INTERPRETER.test(argv[0] ?? '')));
  return isScript ? argv.with(at, expandHome(facts, word)) : argv;
}
