import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { Act } from './stage.ts';

interface Skill {
  name: string;
  description: string;
  text: string;
}

const BUNDLED: Skill[] = [
  { name: 'plan', description: 'Write a plan, and change nothing yet', text: 'List the steps first.' },
  {
    name: 'systematic-debugging',
    description: 'Find the cause of a bug before fixing it',
    text: 'Reproduce it first.',
  },
  { name: 'humanizer', description: 'Make a text sound like a person wrote it', text: 'Use plain words.' },
];

const commandsUpdate = z.looseObject({ availableCommands: z.array(z.unknown()) });

const promptParams = z.object({ prompt: z.array(z.object({ text: z.string().optional() })) });

/** It lists none of the CLI's own commands, so Petasos goes by its own list of those. */
export const skills: Act = {
  names: ['skills'],
  install(stage) {
    const home = dirname(stage.db.sqlite.name);
    let relist = (): void => undefined;
    let expansion: string | null = null;

    stage.eachSession((session) => {
      const [update, runTurn] = [session.update.bind(session), session.runTurn.bind(session)];
      session.update = (news) => {
        const listed = commandsUpdate.safeParse(news).data;
        if (!listed) return update(news);
        relist = () =>
          update({ ...listed, availableCommands: [...listed.availableCommands, ...installed(home).map(asAcp)] });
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

function installed(home: string): Skill[] {
  const own = globSync('skills/**/SKILL.md', { cwd: home }).map((path): Skill => {
    const text = readFileSync(join(home, path), 'utf8');
    return { name: basename(dirname(path)), description: /^description: (.*)/m.exec(text)?.[1] ?? '', text };
  });
  return [...BUNDLED, ...own].sort((a, b) => a.name.localeCompare(b.name));
}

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
