import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { SessionFacts } from '#shared/chat';
import { planInUpdate } from '../plan';

const described = { name: z.string(), description: z.string().nullish() };

const commandMeta = z.object({ petasos: z.object({ kind: z.enum(['skill', 'bundle', 'terminal']) }) });

/** The answer to session/new, load and resume. `models` has left the protocol's schema, but Hermes still sends it. */
export const sessionAnswer = z
  .object({
    sessionId: z.string().optional(),
    models: z
      .object({ availableModels: z.array(z.object({ modelId: z.string(), ...described })), currentModelId: z.string() })
      .nullish()
      .catch(null),
    modes: z
      .object({ availableModes: z.array(z.object({ id: z.string(), ...described })), currentModeId: z.string() })
      .nullish()
      .catch(null),
    configOptions: z.array(z.unknown()).nullish().catch(null),
    _meta: z
      .object({ hermes: z.object({ sessionProvenance: z.object({ acpSessionId: z.string() }) }) })
      .nullish()
      .catch(null),
  })
  .catch({});

export type SessionAnswer = z.infer<typeof sessionAnswer>;

export function factsInAnswer({ models, modes }: SessionAnswer): Partial<SessionFacts> {
  return {
    models: (models?.availableModels ?? []).map(({ modelId, name, description }) => ({
      id: modelId,
      name,
      description: description ?? '',
    })),
    modelId: models?.currentModelId ?? null,
    modes: (modes?.availableModes ?? []).map((mode) => ({ ...mode, description: mode.description ?? '' })),
    modeId: modes?.currentModeId ?? null,
  };
}

export function factsInUpdate(update: SessionUpdate): Partial<SessionFacts> | null {
  switch (update.sessionUpdate) {
    case 'available_commands_update':
      return {
        commands: update.availableCommands.map(({ name, description, input, _meta }) => ({
          name,
          description,
          hint: input?.hint ?? null,
          ...commandMeta.safeParse(_meta).data?.petasos,
        })),
      };
    case 'usage_update':
      return { context: { used: update.used, size: update.size } };
    case 'plan':
      return { plan: planInUpdate(update.entries) };
    case 'current_mode_update':
      return { modeId: update.currentModeId };
    default:
      return null;
  }
}
