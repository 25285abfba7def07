import type { AgentCommand } from './chat';
import { cliOnlyCommands, MAY_BE_OFFERED } from './cli-commands';
import type { CommandId } from './commands';

/**
 * A command that the user defined. `body` is a shell command, another command, a prompt with placeholders, or what is
 * wrong with a broken one.
 */
export interface UserCommand {
  name: string;
  type: 'exec' | 'alias' | 'template' | 'broken';
  description: string;
  hint: string | null;
  body: string;
}

export interface UserCommands {
  commands: UserCommand[];
  problems: string[];
}

export interface SlashCommand extends AgentCommand {
  source: 'Hermes' | 'Quick' | 'Project' | 'Petasos' | 'Skill' | 'Bundle' | 'Terminal';
  /** What is done for it. With neither, it goes to Hermes as typed. */
  user?: UserCommand;
  action?: CommandId;
}

const SOURCES = { skill: 'Skill', bundle: 'Bundle', terminal: 'Terminal' } as const;

const OURS: [name: string, action: CommandId, description: string][] = [
  ['new', 'new-chat', 'Start a new chat'],
  ['fresh', 'compact', 'Compact into a fresh chat'],
  ['fork', 'fork', 'Fork this chat'],
  ['export', 'export', 'Export this chat as Markdown'],
  ['terminal', 'continue-in-terminal', 'Continue in Terminal'],
  ['restart', 'restart-agent', 'Restart Hermes for this chat'],
];

/**
 * Of two with one name, the agent's own wins, then the user's, ours, a skill and last the CLI's. The agent's queue loses
 * images and ignores Stop, so ours stands in.
 */
export function listCommands(advertised: AgentCommand[], users: UserCommand[]): SlashCommand[] {
  const cliOnly = cliOnlyCommands(advertised).filter(
    ({ name }) => advertised.length > 0 || !MAY_BE_OFFERED.includes(name),
  );
  const all = [
    ...advertised.filter(({ kind }) => kind === undefined).map(fromAgent),
    ...users.map((user): SlashCommand => ({ ...user, source: user.type === 'template' ? 'Project' : 'Quick', user })),
    ...OURS.map(([name, action, description]): SlashCommand => ({
      name,
      description,
      hint: null,
      source: 'Petasos',
      action,
    })),
    ...[...advertised.filter(runsTurn), ...cliOnly].map(fromAgent),
  ];
  return all.filter((command, index) => all.findIndex(({ name }) => name === command.name) === index);
}

/** A skill or a bundle goes to the model as any message does. */
export function runsTurn({ kind }: AgentCommand): boolean {
  return kind === 'skill' || kind === 'bundle';
}

function fromAgent(command: AgentCommand): SlashCommand {
  if (command.kind) return { ...command, source: SOURCES[command.kind] };
  return { ...command, source: command.name === 'queue' ? 'Petasos' : 'Hermes' };
}

/** A command that takes messages from the model. It is sent, under `name`, only once the user has confirmed it. */
export interface Confirmation {
  type: 'confirm';
  erasure: 'compress' | 'reset';
  name: string;
  argument: string;
  takesFocus: boolean;
  /** Whether Hermes also erases those messages from its database. */
  erasesRows: boolean;
}

/** What is left for the page to do once the main process has routed what was typed. A `kept` draft stays in the composer. */
export type Submitted =
  /** Only a message for the model takes the draft's comments with it. */
  | { type: 'done'; tookComments?: true }
  | { type: 'kept' }
  | { type: 'steered' }
  | { type: 'action'; action: CommandId; name: string }
  | Confirmation;

export function parseSlash(text: string): { name: string; argument: string } | null {
  const [, name, argument = ''] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  return name === undefined ? null : { name: name.toLowerCase(), argument };
}
