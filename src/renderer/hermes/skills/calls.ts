import type { skillCalls } from '#shared/ipc/skills';
import { caller } from '../../bridge';

export const callSkills = caller<typeof skillCalls>();
