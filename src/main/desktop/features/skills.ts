import pLimit from 'p-limit';
import type { Workspace } from '#main/chat/workspace';
import { disabledIn, installed } from '#main/demo/installed-skills';
import type { Hermes } from '#main/hermes/hermes';
import { skillGone, skillsOf, type SkillSource, switchSkill } from '#main/hermes/skills/skills';
import { type Skill, skillCalls } from '#shared/ipc/skills';
import type { PageChannel } from '../page-channel';

interface Parts {
  page: PageChannel;
  workspace: Workspace;
  signal: AbortSignal;
}

export function serveSkills({ page, workspace, signal }: Parts): void {
  const { hermes } = workspace.context;
  const source = workspace.server.kind === 'demo' ? demoSkills(hermes) : skillsOf(hermes, signal);
  // The page shows the last list that it gets, which must then be the newest.
  const inTurn = pLimit(1);
  let listed: Skill[] = [];
  page.serve(skillCalls, {
    'skills.list': () => inTurn(async () => (listed = await source.list())),
    'skills.switch': (wanted) => inTurn(async () => (listed = await switchSkill(hermes, source, wanted, signal))),
    'skills.read': (name) => {
      const skill = listed.find((one) => one.name === name);
      if (!skill) throw skillGone(name);
      return source.read(skill);
    },
  });
}

/** The skills that the stand-in offers in a chat. */
function demoSkills(hermes: Hermes): SkillSource {
  return {
    list: async () => {
      const { home } = await hermes.install();
      const disabled = await disabledIn(home);
      return installed(home).map(({ name, description }) => {
        const isOn = !disabled.includes(name);
        return { name, description, category: null, isOn, command: isOn ? `/${name}` : null, folder: null };
      });
    },
    read: async ({ name }) => installed((await hermes.install()).home).find((one) => one.name === name)?.text ?? '',
    checkSwitchable: () => Promise.resolve(),
  };
}
