// How a viewer changes a chat's options, and when it is refused.
import { chunk } from '../../../src/main/demo/editor.ts';
import { WireError } from '../../../src/main/demo/peer.ts';
import { textContent } from '../../../src/main/demo/tools.ts';
import type { Chat } from './chat.ts';
import { hexId } from './ledger.ts';
import { EFFORTS, GUARDED_MODEL, POLICY_OF_MODE, TIERS } from './options.ts';
import type { Viewer } from './viewers.ts';

export const deferredText = (model: string) => `${model} applies from your next message.`;

function oneOf(values: string[], value: string | undefined) {
  if (value === undefined || !values.includes(value)) throw new Error('invalid_params');
  return value;
}

/** The refusal comes twice: as a chunk, and as the error's own message. */
function requireIdle(chat: Chat, { editor }: Viewer, label: string) {
  if (!chat.isBusy && chat.lostIds.length === 0) return;
  const message = chat.isBusy
    ? `${label} changes apply when the session is idle; try again after this turn.`
    : `${label} changes wait for the lost turn: ${chat.lostTurnAdvice()}`;
  editor.update(chunk(`${message}\n`));
  throw new WireError({ code: -32603, message });
}

/** The card of a guarded model is never closed. */
export async function pickModel(chat: Chat, { editor }: Viewer, modelId: string) {
  const model = modelId.replace(/^custom:/, '');
  if (model === GUARDED_MODEL) {
    const toolCall = {
      toolCallId: `model-confirm-${hexId().slice(0, 12)}`,
      kind: 'other',
      title: `Expensive model: ${model}`,
      content: textContent('This model costs far more than most.'),
      rawInput: { model, provider: 'custom', guards: ['cost'] },
    };
    const { answer } = editor.ask({
      toolCall,
      options: [
        ['allow_once', 'allow_once', 'Switch anyway'],
        ['deny', 'reject_once', 'Cancel'],
      ],
    });
    if ((await answer) !== 'allow_once') return { model, status: 'cancelled' } as const;
  }
  chat.options.deferredModel = model;
  if (chat.isBusy) return { model, status: 'deferred' } as const;
  chat.options.applyDeferred(chat.readRows());
  return { model, status: 'switched' } as const;
}

export async function setModel(chat: Chat, viewer: Viewer, modelId: string) {
  const { model, status } = await pickModel(chat, viewer, modelId);
  if (status === 'cancelled') throw new Error('model_switch_cancelled');
  if (status === 'deferred') viewer.editor.update(chunk(`${deferredText(model)}\n`));
}

export function setMode(chat: Chat, viewer: Viewer, modeId: string | undefined) {
  const mode = oneOf(Object.keys(POLICY_OF_MODE), modeId);
  requireIdle(chat, viewer, 'Mode');
  chat.options.setMode(mode, viewer);
}

/** An id that Hermes does not know changes nothing, and is no error. */
export async function setOption(chat: Chat, viewer: Viewer, configId: string, value: string) {
  const { options } = chat;
  if (configId === 'model') await setModel(chat, viewer, value);
  if (configId === 'edit_approval_policy')
    setMode(
      chat,
      viewer,
      Object.keys(POLICY_OF_MODE).find((mode) => POLICY_OF_MODE[mode] === value),
    );
  if (configId === 'reasoning_effort') {
    const effort = oneOf(EFFORTS, value);
    requireIdle(chat, viewer, 'Reasoning effort');
    options.effort = effort;
    options.announce();
  }
  if (configId === 'service_tier') {
    options.tier = oneOf(TIERS, value);
    options.announce();
  }
  return { configOptions: options.configOptions };
}
