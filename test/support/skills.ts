import type { World } from './world.ts';

/** Installs a skill, whose text is `Rules of NAME.` unless another is given. */
export function installSkill(
  world: World,
  name: string,
  { description = `About ${name}`, text = `Rules of ${name}.` } = {},
) {
  return world.write(
    `.hermes/skills/own/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${description}\n---\n\n${text}\n`,
  );
}
