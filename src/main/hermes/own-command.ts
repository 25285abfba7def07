import type { HostFacts } from '#main/host/host';
import { expandHome } from '#main/host/paths';

const PYTHON = /(?:^|[\\/])py(?:thon[\d.]*)?(?:\.exe)?$/i;
const OTHER_INTERPRETER = /(?:^|[\\/])(?:sh|bash|zsh|node)(?:\.exe)?$/i;

/** After these, as in `uv run --python python3` or `conda run -n py`, a word only looks like a Python that is run. */
const NAMES_ENVIRONMENT = /^(?:-[np]|--(?:name|prefix|python))$/;

/** Flags that can stand ahead of the script, such as `-u`, `-Xutf8`, the `-3.12` of Windows's `py` and a shell's `-l`. */
const LEADING_FLAG = /^-(?:[bBdEIlOPqsSuvx]+$|[XW3])/;
const TAKES_VALUE = /^-[XW]$/;
const MODULE_OR_CODE = /^-[bBdEIOPqsSuvx]*[mc]/;

/**
 * Keeps a Hermes command that the user set from loading code out of the chat's folder, where it runs. A script's
 * relative path starts in the home folder, as the program's does. Python's `-m` and `-c` import from the working folder
 * first, unless it is given `-P`, which every Python that can run Hermes has.
 */
export function apartFromFolder(facts: HostFacts, argv: string[]): string[] {
  const follows = (flag: RegExp, index: number): boolean => flag.test(argv[index - 1] ?? '');
  const python = argv.findIndex((word, index) => PYTHON.test(word) && !follows(NAMES_ENVIRONMENT, index));
  const at = argv.findIndex(
    (word, index) => index > Math.max(python, 0) && !LEADING_FLAG.test(word) && !follows(TAKES_VALUE, index),
  );
  const word = argv[at];
  if (word === undefined) return argv;
  if (python >= 0 && MODULE_OR_CODE.test(word)) return argv.toSpliced(at, 0, '-P');
  // Behind another program, such as `docker exec`, a path need not be this host's. Nor is the `/c/x` of a bash on Windows.
  const isOurs = python === 0 || (python < 0 && OTHER_INTERPRETER.test(argv[0] ?? ''));
  return isOurs && !/^[-/]/.test(word) ? argv.with(at, expandHome(facts, word)) : argv;
}
