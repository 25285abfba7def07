// What the composer's `/` menu lists for what has been typed.
import { ALWAYS_HERE, SHORT_NAMES } from './cli-commands';
import type { SlashCommand } from './slash';

/** Fewer letters than this are in nearly every description. */
const DESCRIPTION_FROM_LETTERS = 3;

/** The word that the menu completes: the text's only word, or the last in a row of commands, as skills can be stacked. */
export function commandBeingTyped(text: string, caret: number): string | undefined {
  const word = /^(?:\/[\w-]+ +)*(\/[\w-]*)$/.exec(text)?.[1];
  return word === text || caret === text.length ? word : undefined;
}

/**
 * The best match comes first. `isPartial` is for a list that may yet get the very command that was typed, where a far
 * match must not be what Enter picks.
 */
export function suggestCommands(commands: SlashCommand[], text: string, isPartial = false): SlashCommand[] {
  const stacked = text.toLowerCase().slice(1).split(/ +\//);
  const typed = stacked.pop() ?? '';
  if (stacked.length > 0) return skillsToStack(commands, stacked, typed);
  return commands
    .map((command) => ({ command, rank: rankOf(command, typed, isPartial || ALWAYS_HERE.has(typed)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ command }) => command);
}

/** Whether Enter sends the word, as it is this command in full. */
export function isTypedInFull(word: string, { label, hint }: { label: string; hint?: string | null }): boolean {
  const typed = word.toLowerCase();
  return label === typed || (!hint && label.slice(1) === SHORT_NAMES.get(typed.slice(1)));
}

/** Lower is better, and -1 is no match. The CLI's many commands cannot run here, so they keep out of the way. */
function rankOf(command: SlashCommand, typed: string, isPartial: boolean): number {
  const { name, description } = command;
  const isHere = command.kind !== 'terminal';
  const words = typed.split(/[-_]/).filter(Boolean);
  const isFarAllowed = isHere && !isPartial && typed.length >= DESCRIPTION_FROM_LETTERS && words.length > 0;
  return [
    name === typed,
    name === SHORT_NAMES.get(typed),
    isHere && name.startsWith(typed),
    isHere && name.includes(`-${typed}`),
    isHere && name.includes(typed),
    typed.length > 1 && name.startsWith(typed),
    isFarAllowed && startWordsIn(name, words),
    isFarAllowed && startWordsIn(`${name} ${description}`, words),
  ].indexOf(true);
}

function startWordsIn(text: string, starts: string[]): boolean {
  const words = text.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return starts.every((start) => words.some((word) => word.startsWith(start)));
}

/** What follows a skill may as well be a path, so only the start of a name counts. */
function skillsToStack(commands: SlashCommand[], stacked: string[], typed: string): SlashCommand[] {
  const skills = commands.filter(({ kind }) => kind === 'skill');
  if (!stacked.every((earlier) => skills.some(({ name }) => name === earlier))) return [];
  return skills
    .filter(({ name }) => name.startsWith(typed) && !stacked.includes(name))
    .sort((a, b) => Number(b.name === typed) - Number(a.name === typed));
}
