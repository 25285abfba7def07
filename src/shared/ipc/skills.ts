import { z } from 'zod';
import { call } from './call';

export interface Skill {
  name: string;
  description: string;
  category: string | null;
  isOn: boolean;
  /** With its slash. A skill has none while it is off, or if a command of Hermes's own has its name. */
  command: string | null;
  /** Where its SKILL.md lies. The demo's have no folder. */
  folder: string | null;
}

export const skillCalls = {
  'skills.list': call(z.void()).returns<Skill[]>(),
  /** The text of a listed skill, without its front matter. */
  'skills.read': call(z.string()).returns<string>(),
  'skills.switch': call(z.object({ name: z.string().min(1), isOn: z.boolean() })).returns<Skill[]>(),
};
