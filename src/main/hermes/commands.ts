// Hermes's own slash commands, as far as a client must know what they do.
import type { AgentCommand, SessionFacts } from '#shared/chat';
import { parseSlash, runsTurn } from '#shared/slash';
import { isAtMost } from './quirks';

type Advertised = Partial<Pick<SessionFacts, 'version' | 'commands' | 'isViewer'>>;

/** The two commands that take messages out of the model's context. */
export type Erasure = 'compress' | 'reset';

const ERASURES = new Map<string | undefined, Erasure>([
  ['compact', 'compress'],
  ['compress', 'compress'],
  ['reset', 'reset'],
]);

export function erasureIn(text: string): Erasure | undefined {
  return ERASURES.get(parseSlash(text)?.name);
}

/** 0.20 renamed `/compact`. Undefined if Hermes has listed its commands, and it is not among them. */
export function compressCommand({ version = null, commands = [] }: Advertised): AgentCommand | undefined {
  if (commands.length === 0)
    return { name: isAtMost(version, 19) ? 'compact' : 'compress', description: '', hint: null };
  const own = commands.filter(({ kind }) => kind === undefined);
  return own.find(({ name }) => name === 'compress') ?? own.find(({ name }) => name === 'compact');
}

/** The text with the command's name as this release has it. Under the other name it would go to the model. */
export function withAdvertisedName(text: string, facts: Advertised): string {
  const command = erasureIn(text) === 'compress' && compressCommand(facts);
  return command ? `/${command.name} ${parseSlash(text)?.argument ?? ''}`.trim() : text;
}

/** A gateway keeps the rows of a compress or reset, and always saves that it happened. */
export function erasesRows({ isViewer }: Advertised): boolean {
  return !isViewer;
}

/** From 0.18, a process that has run a turn does not save a compress or reset, so the next load undoes it. */
export function savesErasureOnlyFirst(facts: Advertised): boolean {
  return erasesRows(facts) && !isAtMost(facts.version ?? null, 17);
}

/** The text as a command, if the agent has listed one of that name that it answers itself. */
export function listedCommand(text: string, { commands = [] }: Advertised): ReturnType<typeof parseSlash> {
  const command = parseSlash(text);
  return commands.some(({ name, kind }) => name === command?.name && kind === undefined) ? command : null;
}

/** Whether the text starts with a skill or a bundle that the agent has listed. */
export function isSkill(text: string, { commands = [] }: Advertised): boolean {
  const typed = parseSlash(text)?.name;
  return commands.some((command) => command.name === typed && runsTurn(command));
}

/** Whether Hermes answers this by itself, without the model. */
export function isOwnCommand(text: string, facts: Advertised): boolean {
  return erasureIn(text) !== undefined || listedCommand(text, facts) !== null;
}

/** The id of the model that a typed `/model` has switched to, by Hermes's reply. */
export function modelSwitchedTo(prompt: string, reply: string): string | null {
  const [, model, provider] = /^Model switched to: (.+)\nProvider: (.+)/.exec(reply) ?? [];
  return parseSlash(prompt)?.name === 'model' && model ? `${provider}:${model}` : null;
}
