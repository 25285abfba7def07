// The slash commands that only Hermes's CLI has. Over ACP, Hermes would hand each to the model as text.
import type { AgentCommand } from './chat';

/** Those of 0.18 to 0.20, with their aliases. The extension lists the installed release's own in their place. */
const KNOWN = `agents approvals background battery bg billing blueprint bp branch browser btw bundles busy clear
  codex-runtime codex_runtime compose config copy credits cron curator debug diff egress exit fast focus footer gateway
  generate-pet goal handoff hatch hb heartbeat history image import indicator init insights journey kanban learn
  learning memory memory-graph moa paste personality pet platforms plugins profile prompt quit reasoning redraw refine
  reload reload-mcp reload-skills reload_mcp reload_skills resume rollback save sb sessions skills skin snap snapshot
  statusbar stop subgoal subscription suggest suggestions tasks timestamps toolsets topup ts update upgrade verbose
  voice wake whoami yolo`.split(/\s+/);

/** An agent may answer these itself, so nothing can be said of them until it has listed its commands. */
export const MAY_BE_OFFERED = 'context help model retry status title tools undo usage version'.split(' ');

/** The CLI's short names for commands that work here too. */
export const SHORT_NAMES = new Map([
  ['q', 'queue'],
  ['v', 'version'],
  ['ctx', 'context'],
]);

/** These work here whether or not the agent lists them under this name. */
export const ALWAYS_HERE = new Set(['compact', 'compress', 'reset', 'queue', 'steer', ...SHORT_NAMES.keys()]);

/** The commands that only the CLI has, given what the agent has listed. */
export function cliOnlyCommands(advertised: AgentCommand[]): AgentCommand[] {
  const listed = advertised.filter(({ kind }) => kind === 'terminal');
  if (listed.length > 0) return listed.filter(({ name }) => !ALWAYS_HERE.has(name));
  const offered = new Set(advertised.map(({ name }) => name));
  return [...KNOWN, ...MAY_BE_OFFERED]
    .filter((name) => !offered.has(name))
    .map((name) => ({ name, description: "A command of Hermes's terminal", hint: null, kind: 'terminal' }));
}
