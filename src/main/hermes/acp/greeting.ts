import { z } from 'zod';
import { mended, quirksOf } from '../quirks';

const offered = z.object({}).nullish();

/** What an agent says of itself in answer to `initialize`. */
export const greetingSchema = z
  .object({
    agentInfo: z.object({ version: z.string() }).nullish().catch(null),
    agentCapabilities: z
      .object({
        loadSession: z.boolean().optional(),
        promptCapabilities: z.object({ image: z.boolean().optional() }).nullish(),
        sessionCapabilities: z.object({ resume: offered, fork: offered }).nullish(),
      })
      .nullish()
      .catch(null),
    authMethods: z.array(z.object({ id: z.string(), type: z.string().optional() })).catch([]),
    _meta: z
      .object({ petasos: z.object({ features: z.record(z.string(), z.string().nullable()) }) })
      .nullish()
      .catch(null),
  })
  .transform(({ agentInfo, agentCapabilities, authMethods, _meta }) => ({
    version: agentInfo?.version ?? null,
    quirks: mended(quirksOf(agentInfo?.version ?? null), (feature) => _meta?.petasos.features[feature] === null),
    /** Set where our extension runs: why each of its features is off, or null for one that is on. */
    features: _meta?.petasos.features,
    canLoad: agentCapabilities?.loadSession === true,
    canResume: Boolean(agentCapabilities?.sessionCapabilities?.resume),
    canFork: Boolean(agentCapabilities?.sessionCapabilities?.fork),
    takesImages: agentCapabilities?.promptCapabilities?.image === true,
    /** A method that needs nothing from the user. */
    authMethod: authMethods.find(({ id, type }) => type !== 'terminal' && id !== 'hermes-setup')?.id ?? null,
  }));

export type Greeting = z.output<typeof greetingSchema>;
