// The last look at a command before it goes out. Only now is it certain which agent gets it, and what that one offers.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Agent } from '#main/hermes/acp/agent';
import { isOwnCommand, isSkill } from '#main/hermes/commands';
import type { Hermes } from '#main/hermes/hermes';
import { isInstalledSkill } from '#main/hermes/installed-skills';
import { cliOnlyCommands } from '#shared/cli-commands';
import { whyMissing } from '#shared/extension';
import type { Failure } from '#shared/failure';
import { parseSlash } from '#shared/slash';
import type { Prompt } from '#shared/transcript/model';

/** Hermes lists its commands just after it has opened the session. Another agent may never do so. */
const LISTED_WITHIN_MS = 3000;

export type Unsendable = { type: 'terminal-only'; command: string } | { type: 'trouble'; failure: Failure };

/** Has Hermes look for skills on disk again. What it finds comes as its list of commands. */
export async function relistCommands(agent: Agent): Promise<void> {
  if (agent.sessionId !== '' && agent.extension.has('skills'))
    await agent.extension.call('skills', 'list_commands', {}, z.unknown());
}

/** Null unless the prompt is a command that would reach the model as mere text. */
export async function whyUnsendable(
  hermes: Hermes,
  agent: Agent,
  { text, sentAs = text }: Prompt,
  signal: AbortSignal,
): Promise<Unsendable | null> {
  const name = parseSlash(sentAs)?.name;
  if (name === undefined) return null;
  await untilListed(agent);
  if (isOwnCommand(sentAs, agent.facts)) return null;
  const wasSkill = isSkill(sentAs, agent.facts);
  await relistCommands(agent);
  if (cliOnlyCommands(agent.facts.commands ?? []).some((command) => command.name === name))
    return { type: 'terminal-only', command: sentAs };

  const whyOff = whyMissing(agent.extension.status, 'skills');
  // A gateway expands skills without listing them.
  if (agent.isViewer || (whyOff === null && isSkill(sentAs, agent.facts))) return null;
  if (!(await isInstalledSkill(hermes, name, signal)))
    return wasSkill ? refusal(`The skill /${name} is no longer installed.`, 'Type / to see those that are.') : null;
  return whyOff === null
    ? refusal(
        `Hermes does not offer the skill /${name}: it is disabled, broken or meant for another system.`,
        'The Skills page of the Hermes dialog switches skills on and off.',
      )
    : refusal(
        `/${name} is a skill, and skills need Petasos's extension inside Hermes. ${whyOff}`,
        'Send `/terminal` to use it there. The Inspector lists what is on.',
      );
}

function refusal(cause: string, remedy: string): Unsendable {
  return { type: 'trouble', failure: { kind: 'refused', cause, remedy } };
}

async function untilListed(agent: Agent): Promise<void> {
  if (agent.facts.commands) return;
  const listed = new AbortController();
  const stop = agent.events.add(() => agent.facts.commands && listed.abort());
  await sleep(LISTED_WITHIN_MS, undefined, { signal: listed.signal }).then(stop, stop);
}
