import type { ChatView } from '#shared/chat';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import { CUSTOM, needsProvider, type ProviderChoice, readAddress, readKey } from '#shared/setup';
import { callChat } from '../chat/calls';
import type { ChatStore } from '../chat/chat-store';
import { canSend, draftOf, submitDraft } from '../chat/drafts';
import { focusedChat } from '../chat/watched-chats';
import { runCommand } from '../commands/actions';
import { focusComposer } from '../composer/focus';
import { deliver } from '../composer/slash-commands';
import { launch, setMode } from '../terminal/terminal-store';
import { attempt, toast } from '../ui/toast-store';
import { lackOfProvider, stopAsking, useAsked } from './ask-for-provider';
import { callSetup } from './calls';
import { type Filled, filledIn, loadProviders, startFrom, typeField, UNTOUCHED, useForm } from './form-state';

/** `test` saves nothing, and `save` tests nothing. */
export type Steps = 'test' | 'test-and-save' | 'save';

let lastAnswered = 0;

export async function submit(chat: ChatStore, steps: Steps): Promise<void> {
  const form = useForm.getState();
  const { list, progress } = form;
  if (!list || 'chatId' in progress) return;
  const chatId = chat.getState().id;
  const first = isFirstMessageUnsent(chat.getState()) ? draftOf(chatId) : null;
  const isTested = steps === 'save' || list.whyLimited !== null || (steps !== 'test' && progress.type === 'passed');
  try {
    let choice = completeChoice(filledIn(form, list), list.whyLimited !== null);
    if (!isTested) {
      const tested = await test(chatId, choice);
      if (!tested || steps === 'test') return;
      choice = tested;
    }
    useForm.setState({ progress: { type: 'saving', chatId } });
    const warning = await callSetup('setup.save', choice);
    if (warning) toast(warning.cause, warning.remedy);
    await goOnWithSaved(chat);
    // A draft that has changed during the test is still being written.
    if (first && canSend(first) && first === draftOf(chatId))
      attempt(submitDraft(chatId, (draft) => deliver(chat, draft, (id) => runCommand(id, chat))));
  } catch (error) {
    fail(toFailure(error), false);
  }
}

/** In a chat that could not start, and has nothing waiting, the draft is what the user wants answered. */
export function isFirstMessageUnsent(view: ChatView): boolean {
  return lackOfProvider(view) !== null && view.outbox.length === 0 && view.turns.length === 0;
}

export function cancelTest(): void {
  useForm.setState({ progress: { type: 'idle' } });
  attempt(callSetup('setup.cancelTest', undefined));
}

/** A sign-in that fails leaves its terminal in view, since only that says why. */
export function signIn(chat: ChatStore, provider: string): void {
  const signedIn = async (): Promise<void> => {
    setMode('chat', chat);
    await loadProviders();
    const form = useForm.getState();
    const choice = form.list && filledIn(form, form.list).choice;
    if (choice?.provider !== provider) return;
    if (choice.model.trim()) await submit(chat, 'test-and-save');
    else useForm.setState({ progress: { type: 'signed-in' } });
  };
  launch('sign-in', chat, { provider, onExit: (code) => code === 0 && attempt(signedIn()) });
}

/** The wizard also ends well when it is cancelled, so only the files tell whether it has set anything. */
export async function runWizard(chat: ChatStore): Promise<void> {
  const before = await callSetup('setup.configStamp', undefined);
  const ended = async (): Promise<void> => {
    setMode('chat', chat);
    if ((await callSetup('setup.configStamp', undefined)) === before) return;
    // The chat may have noticed the new config.yaml already.
    const view = chat.getState();
    if (useAsked.getState()[view.id] || lackOfProvider(view)) await goOnWithSaved(chat);
  };
  launch('model', chat, { onExit: (code) => code === 0 && attempt(ended()) });
}

/** Gives the name of the field to start in. After a refusal, the key that is asked for is always that chat's. */
export async function answerRequest(chat: ChatStore, request: number): Promise<'key' | 'provider'> {
  const { id: chatId, turns } = chat.getState();
  const outcome = turns.at(-1)?.outcome;
  if (outcome?.type !== 'failed' || outcome.failure.kind !== 'bad-key') return 'provider';
  // The form is drawn anew when the user comes back to its chat, and then keeps what they chose.
  if (request !== lastAnswered) startFrom(await callSetup('setup.choiceOfChat', { chatId }));
  lastAnswered = request;
  return 'key';
}

/** Starts Hermes again, and sends what waited for a provider: the messages that were held, or the one that failed. */
export async function goOn({ id: chatId, agent, outbox, turns, can }: ChatView): Promise<void> {
  const isHeld = (agent.type === 'failed' || agent.type === 'starting') && outbox.length > 0;
  const last = turns.at(-1);
  if (!isHeld && can.askAgain && last?.outcome.type === 'failed' && needsProvider(last.outcome.failure))
    return callChat('chat.askAgain', { chatId, turnId: last.id });
  await callChat('chat.restart', { chatId });
  if (isHeld) await callChat('chat.resumeQueue', { chatId });
}

/** Null if the test failed or was cancelled. Otherwise the choice, with the address that answered. */
async function test(chatId: string, choice: ProviderChoice): Promise<ProviderChoice | null> {
  const progress = { type: 'testing', chatId } as const;
  useForm.setState({ progress });
  const outcome = await callSetup('setup.test', choice).catch(toFailure);
  if (useForm.getState().progress !== progress) return null;
  if ('cause' in outcome) {
    fail(outcome, true);
    return null;
  }
  typeField(choice.provider, outcome);
  useForm.setState({ progress: { type: 'passed' } });
  return { ...choice, ...outcome };
}

async function goOnWithSaved(chat: ChatStore): Promise<void> {
  const view = chat.getState();
  // A new agent would end what the old one is doing.
  if (view.can.stop || view.work.isRunning || view.agent.type === 'elsewhere' || !view.can.send) {
    toast('Saved for new chats. This one keeps its model.');
  } else {
    await callSetup('setup.useInChat', { chatId: view.id });
    await goOn(view);
  }
  stopAsking(chat);
  useForm.setState({ ...UNTOUCHED, list: null });
  if (chat === focusedChat()) focusComposer(chat);
}

function completeChoice({ providerText, provider, choice, hasStoredKey }: Filled, isLimited: boolean): ProviderChoice {
  const missing = (cause: string, remedy: string): FailureError => new FailureError({ kind: 'invalid', cause, remedy });
  if (!provider) {
    const cause = providerText.trim()
      ? `Hermes knows no provider named “${providerText.trim()}”.`
      : 'No provider is chosen.';
    throw missing(cause, 'Pick one from the list. For any other server, pick Custom endpoint.');
  }
  // A wrapper may give Hermes the address.
  if (provider.id === CUSTOM && (choice.address || !isLimited)) readAddress(choice.address);
  if (readKey(choice.key) === '' && provider.method === 'key' && !hasStoredKey)
    throw missing(`${provider.name} needs an API key.`, 'Paste it above.');
  if (choice.model.trim() === '') throw missing('No model is chosen.', 'Pick one from the list, or type its name.');
  return choice;
}

function fail(failure: Failure, maySaveAnyway: boolean): void {
  useForm.setState({ progress: { type: 'failed', failure, maySaveAnyway } });
}
