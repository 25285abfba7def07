// A chat's `configOptions`, and the `models` and `modes` that older clients read instead.
import type { Conversation } from '../../../src/main/demo/conversation.ts';
import type { Session } from '../../../src/main/demo/session.ts';
import { MODELS, MODES } from '../../../src/main/demo/stand-in.ts';
import type { StateDb } from '../../../src/main/demo/state-db.ts';
import type { Viewer, Viewers } from './viewers.ts';

/** Hermes asks before it switches to this one. */
export const GUARDED_MODEL = 'scripted-costly';

/** The one that has a `service_tier`. */
const FAST_MODEL = 'scripted-large';

const ALL_MODELS = [...MODELS, { modelId: `custom:${GUARDED_MODEL}`, name: GUARDED_MODEL }];

const ALL_MODES = [...MODES, { id: 'dont_ask', name: "Don't Ask", description: 'Allow every edit.' }];

export const POLICY_OF_MODE: Record<string, string> = {
  default: 'ask',
  accept_edits: 'workspace_session',
  dont_ask: 'session',
};

export const EFFORTS = ['default', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultra'];

export const TIERS = ['normal', 'fast'];

const namedByValue = (values: string[]) => values.map((value) => ({ value, name: value }));

const select = (id: string, name: string, category: string, currentValue: unknown, options: object[]) => ({
  id,
  name,
  category,
  type: 'select',
  currentValue,
  options,
});

/** Only the model outlasts the daemon. Hermes keeps all four. */
export class Options {
  effort = 'default';
  tier = 'normal';
  /** Picked during a turn, for the next. */
  deferredModel: string | undefined;
  readonly #session: Session;
  readonly #viewers: Viewers;
  readonly #db: StateDb;

  constructor(session: Session, viewers: Viewers, db: StateDb) {
    this.#session = session;
    this.#viewers = viewers;
    this.#db = db;
  }

  get configOptions() {
    const { model, modeId } = this.#session;
    const policies = ALL_MODES.map(({ id, name }) => ({ value: POLICY_OF_MODE[id], name }));
    const models = ALL_MODELS.map(({ modelId, name }) => ({ value: modelId, name }));
    const efforts = namedByValue(EFFORTS.slice(this.effort === 'default' ? 0 : 1));
    return [
      select('edit_approval_policy', 'Edits', 'mode', POLICY_OF_MODE[modeId], policies),
      select('model', 'Model', 'model', `custom:${model}`, models),
      select('reasoning_effort', 'Reasoning effort', 'thought_level', this.effort, efforts),
      ...(model === FAST_MODEL ? [select('service_tier', 'Speed', 'other', this.tier, namedByValue(TIERS))] : []),
    ];
  }

  /** For the answer that opens a session. */
  get fields() {
    const { model, modeId } = this.#session;
    return {
      models: { availableModels: ALL_MODELS, currentModelId: `custom:${model}` },
      modes: { availableModes: ALL_MODES, currentModeId: modeId },
      configOptions: this.configOptions,
    };
  }

  announce() {
    this.#viewers.update({ sessionUpdate: 'config_option_update', configOptions: this.configOptions });
  }

  setMode(modeId: string, by: Viewer) {
    this.#session.modeId = modeId;
    this.#viewers.update({ sessionUpdate: 'current_mode_update', currentModeId: modeId }, by);
    this.announce();
  }

  /** The switch leaves a note for the model, in the user's name. */
  applyDeferred(conversation: Conversation) {
    const model = this.deferredModel;
    if (model === undefined) return;
    this.deferredModel = undefined;
    this.#session.model = model;
    this.#db.setModel(conversation.id, model);
    const content = `[System: The active model for this chat has changed to ${model} via provider custom.]`;
    conversation.add({ role: 'user', content, display_kind: 'model_switch' });
    conversation.flush();
    this.announce();
  }
}
