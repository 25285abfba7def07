import { z } from 'zod';
import { type ExtensionStatus, type Feature, FEATURE_NAMES, hasFeature, whyMissing } from '#shared/extension';
import { FailureError } from '#shared/failure';
import { Listeners } from '#shared/listeners';
import type { Greeting } from './greeting';

export const EXTENSION_EVENT = '_petasos/event';

export const extensionEventSchema = z.looseObject({ type: z.string() });

export type ExtensionEvent = z.infer<typeof extensionEventSchema>;

const switchedOff = z.object({ type: z.literal('off'), feature: z.string(), reason: z.string() });

interface Parts {
  /** A request about this agent's session. */
  ask(method: string, params: object): Promise<unknown>;
  onStatus(status: ExtensionStatus): void;
}

/** Our end of the extension in one Hermes process: which features took, their calls, and their events. */
export class ExtensionLink {
  status: ExtensionStatus = {
    type: 'off',
    reason: 'This Hermes runs its chats where the extension cannot reach them.',
  };
  readonly #events = new Listeners<ExtensionEvent>();

  constructor(private readonly parts: Parts) {
    this.on(switchedOff, ({ feature, reason }) => {
      if (this.status.type === 'on')
        this.#set({ type: 'on', features: { ...this.status.features, [feature]: reason } });
    });
  }

  has(feature: Feature): boolean {
    return hasFeature(this.status, feature);
  }

  /** Asks `_petasos/METHOD` of a feature. If that is off, the failure says why. */
  async call<Answer>(feature: Feature, method: string, params: object, answer: z.ZodType<Answer>): Promise<Answer> {
    const reason = whyMissing(this.status, feature);
    if (reason === null) return answer.parse(await this.parts.ask(`_petasos/${method}`, params));
    const cause = `That needs Petasos's extension inside Hermes. ${reason}`;
    throw new FailureError({ kind: 'refused', cause, remedy: 'The Inspector lists what is on.' });
  }

  /** Hears the events that fit the schema. */
  on<Event>(schema: z.ZodType<Event>, listener: (event: Event) => void, until?: AbortSignal): void {
    this.#events.add((event) => {
      const parsed = schema.safeParse(event);
      if (parsed.success) listener(parsed.data);
    }, until);
  }

  /** Takes the answer to `initialize`. `whyNot` is why this process was not given the features that it lacks. */
  greet({ features }: Greeting, whyNot: string | null): void {
    const withheld = Object.fromEntries(whyNot === null ? [] : FEATURE_NAMES.map((name) => [name, whyNot]));
    if (features) this.#set({ type: 'on', features: { ...withheld, ...features } });
    else this.#set(whyNot === null ? this.status : { type: 'off', reason: whyNot });
  }

  hear(event: ExtensionEvent): void {
    this.#events.emit(event);
  }

  #set(status: ExtensionStatus): void {
    this.status = status;
    this.parts.onStatus(status);
  }
}
