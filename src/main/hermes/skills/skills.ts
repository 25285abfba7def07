import { z } from 'zod';
import { pathsOf } from '#main/host/paths';
import { readText } from '#main/host/read-text';
import { FailureError } from '#shared/failure';
import type { Skill } from '#shared/ipc/skills';
import { type Config, type ConfigEdit, setInConfig, valueAt } from '../config';
import type { Hermes } from '../hermes';
import { runSideScript } from '../side-script';
import { unreadable } from '../user-file';
import source from './skills.py?raw';

const FRONT_MATTER = /^---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|$)/s;

const DISABLED = ['skills', 'disabled'];

const skillsSchema = z.array(
  z.object({
    name: z.string(),
    description: z.string(),
    category: z.string().nullable(),
    isOn: z.boolean(),
    command: z.string().nullable(),
    folder: z.string().nullable(),
  }),
);

/** Hermes also takes one name in place of a list. */
const disabledSchema = z.union([z.array(z.string()), z.string().transform((name) => [name])]).nullish();

/** Where the skills come from: a real Hermes, or the demo. */
export interface SkillSource {
  list(): Promise<Skill[]>;
  read(skill: Skill): Promise<string>;
  /** Throws with Hermes's reason if it does not let its settings be changed. */
  checkSwitchable(): Promise<unknown>;
}

export function skillsOf(hermes: Hermes, signal: AbortSignal): SkillSource {
  return {
    list: () =>
      runSideScript(hermes, { source, request: 'list', answer: skillsSchema, what: 'list its skills' }, signal),
    checkSwitchable: () =>
      runSideScript(hermes, { source, request: 'check', answer: z.null(), what: 'switch the skill' }, signal),
    read: async ({ name, folder }) => {
      const paths = pathsOf(await hermes.host.facts(signal));
      // Hermes has listed it from there, and the user has clicked it.
      if (folder !== null) hermes.host.allow(folder);
      const text = folder === null ? null : await readText(hermes.host, paths.join(folder, 'SKILL.md'), signal);
      if (text === null) throw skillGone(name);
      return text.replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '');
    },
  };
}

/**
 * Changes the one name in `skills.disabled`, and gives the skills as Hermes then lists them. Hermes's own
 * `save_disabled_skills` is not used, because it prints config.yaml again without the user's comments.
 */
export async function switchSkill(
  hermes: Hermes,
  skills: SkillSource,
  { name, isOn }: Pick<Skill, 'name' | 'isOn'>,
  signal: AbortSignal,
): Promise<Skill[]> {
  await skills.checkSwitchable();
  await setInConfig(hermes, (config) => editsToSwitch(config, name, isOn), signal);
  const listed = await skills.list();
  const skill = listed.find((one) => one.name === name);
  if (!skill) throw skillGone(name);
  if (skill.isOn === isOn) return listed;
  throw new FailureError({
    kind: 'refused',
    cause: `config.yaml was saved, but Hermes still lists ${name} as ${isOn ? 'off' : 'on'}.`,
    remedy: 'Run `hermes skills config` in a terminal to see its other settings.',
  });
}

function editsToSwitch({ path, values }: Config, name: string, isOn: boolean): ConfigEdit[] {
  const { success, data } = disabledSchema.safeParse(valueAt(values, ...DISABLED));
  if (!success) throw unreadable(path, 'skills.disabled is not a list of names');
  const disabled = data ?? [];
  const others = disabled.filter((other) => other.trim() !== name);
  const wasOn = others.length === disabled.length;
  return wasOn === isOn ? [] : [[DISABLED, isOn ? others : [...others, name]]];
}

export function skillGone(name: string): FailureError {
  return new FailureError({
    kind: 'not-found',
    cause: `The skill ${name} is no longer installed.`,
    remedy: 'Refresh the list to see those that are.',
  });
}
