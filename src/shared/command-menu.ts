// What the composer's `/` menu lists for what has been typed.
import { ALWAYS_HERE, SHORT_NAMES } from './cli-commands';
import { folded, matchOf } from './fuzzy';
import type { SlashCommand } from './slash';

/** Fewer letters than this are in nearly every description. */
const DESCRIPTION_FROM_LETTERS = 3;

/** These scripts say a word in a letter or two, and most put no space between words. */
const IDEOGRAPH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** A name that scores this much has the typed letters at the starts of its words. Below it they are scattered. */
const WORD_STARTS_SCORE = 0.5;

/** The word that the menu completes: the text's only word, or the last in a row of commands, as skills can be stacked. */
export function commandBeingTyped(text: string, caret: number): string | undefined {
  const word = /^(?:\/[\w-]+ +)*(\/[\p{L}\p{M}\p{N}_-]*)$/u.exec(text)?.[1];
  return word === text || caret === text.length ? word : undefined;
}

/**
 * The best match comes first. `isPartial` is for a list that may yet get the very command that was typed, where only
 * names are searched.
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

/** Whether Enter puts the best match in the word's place. A word that is, or may be, a command itself goes as typed. */
export function mayReplace(word: string, label: string, isPartial: boolean): boolean {
  const typed = word.slice(1).toLowerCase();
  const name = label.slice(1);
  if (name === typed || name === SHORT_NAMES.get(typed)) return true;
  return !ALWAYS_HERE.has(typed) && (!isPartial || name.includes(typed));
}

/** Lower is better, and -1 is no match. The CLI's many commands cannot run here, so they keep out of the way. */
function rankOf(command: SlashCommand, typed: string, isPartial: boolean): number {
  const { name, description } = command;
  const isHere = command.kind !== 'terminal';
  const words = typed.split(/[-_]/).filter(Boolean);
  const isLongEnough = typed.length >= DESCRIPTION_FROM_LETTERS || IDEOGRAPH.test(typed);
  const isFarAllowed = isHere && !isPartial && isLongEnough && words.length > 0;
  const score = (isHere && !ALWAYS_HERE.has(typed) && matchOf(typed, name)?.score) || 0;
  const tiers = [
    name === typed,
    name === SHORT_NAMES.get(typed),
    isHere && name.startsWith(typed),
    isHere && name.includes(`-${typed}`),
    isHere && name.includes(typed),
    typed.length > 1 && name.startsWith(typed),
  ];
  if (tiers.includes(true)) return tiers.indexOf(true);
  if (score >= WORD_STARTS_SCORE || (isFarAllowed && startWordsIn(name, words))) return tiers.length + 1 - score;
  if (isFarAllowed && startWordsIn(`${name} ${description}`, words)) return tiers.length + 2;
  return score > 0 ? tiers.length + 4 - score : -1;
}

function startWordsIn(text: string, starts: string[]): boolean {
  const words = folded(text).split(/[^\p{L}\p{N}]+/u);
  return starts.every((start) =>
    words.some((word) => (IDEOGRAPH.test(start) ? word.includes(folded(start)) : word.startsWith(folded(start)))),
  );
}

/** What follows a skill may as well be a path, so only the start of a name counts. */
function skillsToStack(commands: SlashCommand[], stacked: string[], typed: string): SlashCommand[] {
  const skills = commands.filter(({ kind }) => kind === 'skill');
  if (!stacked.every((earlier) => skills.some(({ name }) => name === earlier))) return [];
  return skills
    .filter(({ name }) => name.startsWith(typed) && !stacked.includes(name))
    .sort((a, b) => Number(b.name === typed) - Number(a.name === typed));
}
