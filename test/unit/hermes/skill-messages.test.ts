import { expect, test } from 'vitest';
import { paragraphsOf } from '#main/hermes/prompt-paragraphs';
import { SKILL_REQUEST, SKILL_START } from '#main/hermes/skill-messages';
import { readStoredPrompt } from '#main/hermes/stored-prompt';

const TEXT = `Sweep.\n\n${SKILL_REQUEST}is only quoted here.\n\n[Skill directory: /skills/tidy]\nPaths start there.`;
const EXTRAS = `\n\n[Skill config (from config.yaml):\n  broom = wide\n]\n\n[Skill setup note: No [key].]\n\n[This skill has supporting files:]\n- a.md\n\nLoad any of these so.`;
const SKILL = `${SKILL_START}Tidy Up" skill, and so on.]\n\n${TEXT}${EXTRAS}`;
const STACK = `${SKILL_START}/a /b-c" stacked skill bundle, loading 2.]\n\nUser instruction: both\n\n[Loaded as part of the stack]\n\n${TEXT}`;

const comparable = (text: string) => paragraphsOf({ text }).map((paragraph) => paragraph.comparable);

test.for([
  ['/tidy-up', SKILL],
  ['/tidy-up the hall', `${SKILL}\n\n${SKILL_REQUEST}the hall`],
  ['/tidy-up\n\nNever mind', `${SKILL}\n\nNever mind`],
  ['First\n\n/tidy-up a\n\n/tidy-up b', `First\n\n${SKILL}\n\n${SKILL_REQUEST}a\n\n${SKILL}\n\n${SKILL_REQUEST}b`],
  ['/a /b-c both\n\nNever mind', `${STACK}\n\nNever mind`],
] as const)('%j is read back from its row, also where a load joined prompts', ([typed, stored]) => {
  expect(readStoredPrompt(stored)).toEqual({ text: typed, sentAs: stored });
  expect(comparable(stored)).toEqual(comparable(typed));
});

test('a skill matches its row however it was spelt and spaced, and no other request does', () => {
  expect(comparable('/A  /b_c\n\nboth')).toEqual(comparable(STACK));
  expect(comparable('/a /b-c neither')).not.toEqual(comparable(STACK));
});
