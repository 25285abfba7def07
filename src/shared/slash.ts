import type { AgentCommand } from './chat';
import type { CommandId } from './commands';

/** A command that the user defined. `body` is a shell command, another command, or a prompt with placeholders. */
export interface UserCommand {
  name: string;
  type: 'exec' | 'alias' | 'template';
  description: string;
  hint: string | null;
  body: string;
}

export interface UserCommands {
  commands: UserCommand[];
  problems: string[];
}

export interface SlashCommand extends AgentCommand {
  source: 'Hermes' | 'Quick' | 'Project' | 'Petasos';
  /** What is done for it. With neither, it goes to Hermes as typed. */
  user?: UserCommand;
  action?: CommandId;
}

const OURS: [name: string, action: CommandId, description: string][] = [
  ['new', 'new-chat', 'Start a new chat'],
  ['fresh', 'compact', 'Compact into a fresh chat'],
  ['fork', 'fork', 'Fork this chat'],
  ['export', 'export', 'Export this chat as Markdown'],
  ['terminal', 'continue-in-terminal', 'Continue in Terminal'],
  ['restart', 'restart-agent', 'Restart the agent'],
];

/** Of two with one name, the agent's wins, then the user's. The agent's queue loses images and ignores Stop, so ours stands in. */
export function listCommands(advertised: AgentCommand[], users: UserCommand[]): SlashCommand[] {
  const all = [
    ...advertised.map((own): SlashCommand => ({ ...own, source: own.name === 'queue' ? 'Petasos' : 'Hermes' })),
    ...users.map((user): SlashCommand => ({ ...user, source: user.type === 'template' ? 'Project' : 'Quick', user })),
    ...OURS.map(([name, action, description]): SlashCommand => ({
      name,
      description,
      hint: null,
      source: 'Petasos',
      action,
    })),
  ];
  return all.filter((command, index) => all.findIndex(({ name }) => name === command.name) === index);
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

/** What is left for the page to do once the main process has routed what was typed. */
export type Submitted =
  { type: 'done' } | { type: 'steered' } | { type: 'action'; action: CommandId; name: string } | Confirmation;

export function parseSlash(text: string): { name: string; argument: string } | null {
  const [, name, argument = ''] = /^\/([\w-]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  return name === undefined ? null : { name: name.toLowerCase(), argument };
}
