import { dirname, join } from 'node:path';
import { z } from 'zod';
import { disabledIn, installed, type Skill } from '../installed-skills.ts';
import type { Act } from './stage.ts';

const commandsUpdate = z.looseObject({ availableCommands: z.array(z.unknown()) });

const promptParams = z.object({ prompt: z.array(z.object({ text: z.string().optional() })) });

/** It lists none of the CLI's own commands, so Petasos goes by its own list of those. */
export const skills: Act = {
  names: ['skills'],
  install(stage) {
    const home = dirname(stage.db.sqlite.name);
    let relist = (): void => undefined;
    let expansion: string | null = null;
    let disabled: string[] = [];
    const offered = (): Skill[] => installed(home).filter(({ name }) => !disabled.includes(name));

    stage.eachSession((session) => {
      const [update, runTurn] = [session.update.bind(session), session.runTurn.bind(session)];
      session.update = (news) => {
        const listed = commandsUpdate.safeParse(news).data;
        if (!listed) return update(news);
        relist = () => update({ ...listed, availableCommands: [...listed.availableCommands, ...offered().map(asAcp)] });
        return relist();
      };
      session.runTurn = (typed, ...rest) => {
        const [message, { script }] = [expansion, session];
        expansion = null;
        if (message === null) return runTurn(typed, ...rest);
        // The scripted model answers a message's last paragraph.
        session.script = () => script(message.split('\n\n').at(-1) ?? '');
        return runTurn(message, ...rest).finally(() => (session.script = script));
      };
    });
    stage.intercept('_petasos/list_commands', async () => {
      disabled = await disabledIn(home);
      relist();
      return {};
    });
    stage.intercept('session/prompt', (params, proceed) => {
      const texts = promptParams.parse(params).prompt.flatMap(({ text }) => text ?? []);
      const message = expand(texts.pop() ?? '', home);
      expansion = message === null ? null : [...texts, message].join('\n\n');
      return proceed(params);
    });
  },
};

function asAcp({ name, description }: Skill): object {
  return { name, description, _meta: { petasos: { kind: 'skill' } } };
}

/** The message has the marks by which a client reads back what was typed. */
function expand(typed: string, home: string): string | null {
  const [, name, request] = /^\/(\S+)\s*(.*)/s.exec(typed.trim()) ?? [];
  const skill = name ? installed(home).find((known) => known.name === name.toLowerCase()) : undefined;
  if (!skill) return null;
  return [
    `[IMPORTANT: The user has invoked the "${skill.name}" skill, which follows.]`,
    skill.text.trim(),
    `[Skill directory: ${join(home, 'skills', skill.name)}]\nIts paths start there.`,
    ...(request ? [`The user has provided the following instruction alongside the skill invocation: ${request}`] : []),
  ].join('\n\n');
}
