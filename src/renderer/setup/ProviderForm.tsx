import './setup.css';
import { Check, LoaderCircle, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Provider, ProviderList } from '#shared/setup';
import { type ChatStore, useChat, useChatStore } from '../chat/chat-store';
import { canSend, useDraft } from '../chat/drafts';
import { focusComposer } from '../composer/focus';
import { useConfig } from '../diagnosis/config-store';
import { FailureCard } from '../ui/FailureCard';
import { IconButton } from '../ui/IconButton';
import { isComposing } from '../ui/keys';
import { Sentence } from '../ui/Sentence';
import { attempt } from '../ui/toast-store';
import { lackOfProvider, stopAsking, useAsked } from './ask-for-provider';
import { answerRequest, cancelTest, goOn, isFirstMessageUnsent, runWizard, signIn, submit } from './form-actions';
import { filledIn, loadProviders, typeProvider, useForm } from './form-state';
import { PickField } from './PickField';
import { ProviderFields } from './ProviderFields';

export default function ProviderForm(): ReactNode {
  const chat = useChatStore();
  const lack = useChat(lackOfProvider);
  const isWaiting = useChat(({ outbox, turns }) => outbox.length > 0 || turns.at(-1)?.outcome.type === 'failed');
  const hasDraft = canSend(useDraft(useChat(({ id }) => id)));
  const sendsDraft = useChat(isFirstMessageUnsent) && hasDraft;
  const list = useForm((form) => form.list);
  const listFailure = useForm((form) => form.listFailure);
  useEffect(() => useConfig.subscribe(() => followConfig(chat)), [chat]);
  // A list from last time is shown until the new one has come.
  useEffect(() => void (useForm.getState().list && loadProviders()), []);
  useEffect(() => void (list ?? loadProviders()), [list]);
  const close = (): void => {
    if (useForm.getState().progress.type === 'testing') cancelTest();
    stopAsking(chat);
    focusComposer(chat);
  };
  return (
    <section
      className="missing setup"
      aria-label="Choose a model"
      onKeyDown={(event) => {
        const isFree = !event.defaultPrevented && !isComposing(event.nativeEvent);
        if (event.key !== 'Escape' || !isFree || lack) return;
        event.preventDefault();
        close();
      }}
    >
      <header>
        <h2>{lack ? 'Connect Hermes to a model' : 'Set up a provider'}</h2>
        {!lack && <IconButton label="Close" icon={X} onClick={close} />}
      </header>
      <p className="quiet">
        {lack ? lack.cause : 'This chat and new ones will use it.'}
        {lack && (isWaiting || sendsDraft) && ' Your message is sent once this is done.'}
      </p>
      {listFailure ? (
        <FailureCard failure={listFailure}>
          <button type="button" className="button" onClick={() => void loadProviders()}>
            Retry
          </button>
        </FailureCard>
      ) : list ? (
        <Choices list={list} />
      ) : (
        <Busy text="Asking Hermes for its providers…" />
      )}
    </section>
  );
}

/** A provider may be set up elsewhere meanwhile: in a terminal, in another window, or in the chat beside this one. */
function followConfig(chat: ChatStore): void {
  const view = chat.getState();
  const { progress } = useForm.getState();
  if ('chatId' in progress && progress.chatId === view.id) return;
  if (view.agent.type === 'failed' && lackOfProvider(view)) attempt(goOn(view));
  else void loadProviders();
}

function Choices({ list }: { list: ProviderList }): ReactNode {
  const chat = useChatStore();
  const chatId = useChat(({ id }) => id);
  const mayRetry = useChat((view) => lackOfProvider(view) !== null);
  const request = useAsked((asked) => asked[chatId]);
  const form = useForm();
  const filled = filledIn(form, list);
  const { provider, hasStoredKey } = filled;
  const isBusy = 'chatId' in form.progress;
  const element = useRef<HTMLFormElement>(null);
  const [start, setStart] = useState<{ field: string } | null>(null);
  useEffect(() => {
    if (request) attempt(answerRequest(chat, request).then((field) => setStart({ field })));
  }, [chat, request]);
  useEffect(() => {
    if (!start) return;
    const inputs = [...(element.current?.querySelectorAll('input') ?? [])];
    const first = inputs.find(({ name }) => name === start.field) ?? inputs[0];
    first?.focus();
    first?.select();
  }, [start]);

  const mustSignIn = provider?.method === 'sign-in' && !hasStoredKey;
  const isWizard = provider?.method === 'wizard';
  const button = (label: string, onClick: () => void, className = 'button'): ReactNode => (
    <button type="button" className={className} aria-disabled={isBusy} onClick={() => !isBusy && onClick()}>
      {label}
    </button>
  );
  return (
    <form
      ref={element}
      className="form"
      onKeyDown={(event) => event.key === 'Enter' && isComposing(event.nativeEvent) && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault();
        if (isBusy) return;
        if (isWizard) attempt(runWizard(chat));
        else if (mustSignIn) signIn(chat, provider.id);
        else void submit(chat, 'test-and-save');
      }}
    >
      <div className="setup-fields">
        <PickField
          label="Provider"
          placeholder="Pick one, or type to search"
          value={filled.providerText}
          options={list.providers}
          picksFirst={!list.whyLimited}
          readOnly={isBusy}
          hint={provider && hintFor(provider, hasStoredKey)}
          onChange={typeProvider}
        />
        {provider && (
          <ProviderFields
            key={provider.id}
            {...filled}
            provider={provider}
            isLimited={list.whyLimited !== null}
            readOnly={isBusy}
          />
        )}
      </div>
      {list.whyLimited && (
        <p className="warning">
          <Sentence
            text={`${list.whyLimited.cause} So this form can save a provider and a model, but takes no key and tests nothing. \`hermes model\` asks for the key.`}
          />
        </p>
      )}
      <Outcome model={filled.choice.model} />
      <div className="actions">
        <button className="button primary" aria-disabled={isBusy}>
          {isWizard ? 'Run hermes model' : mustSignIn ? 'Sign in' : 'Save and continue'}
        </button>
        {provider && !isWizard && !mustSignIn && !list.whyLimited && button('Test', () => void submit(chat, 'test'))}
        {provider?.method === 'sign-in' && !mustSignIn && button('Sign in again', () => signIn(chat, provider.id))}
        <span className="setup-asides">
          {!isWizard && button('Run hermes model', () => attempt(runWizard(chat)), 'text-button')}
          {mayRetry && button('Retry', () => attempt(goOn(chat.getState())), 'text-button')}
        </span>
      </div>
    </form>
  );
}

function hintFor({ method, description }: Provider, isConnected: boolean): string {
  if (method === 'wizard') return 'It needs more than a key. Hermes asks for the rest in the terminal.';
  if (method !== 'sign-in') return description;
  return isConnected ? 'Hermes is signed in to it.' : 'You sign in by browser. The terminal shows the link.';
}

/** How the last test or save went. */
function Outcome({ model }: { model: string }): ReactNode {
  const chat = useChatStore();
  const progress = useForm((form) => form.progress);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (progress.type !== 'idle') element.current?.scrollIntoView({ block: 'nearest' });
  }, [progress]);
  return (
    <div ref={element} className="setup-outcome" aria-live="polite">
      {progress.type === 'testing' && (
        <Busy text={`Asking ${model} one short question…`}>
          <button type="button" className="link-button" onClick={cancelTest}>
            Cancel the test
          </button>
        </Busy>
      )}
      {progress.type === 'saving' && <Busy text="Saving…" />}
      {(progress.type === 'passed' || progress.type === 'signed-in') && (
        <p className="setup-line" data-tone="good">
          <Check size={14} />
          {progress.type === 'passed'
            ? `${model} answered. Nothing is saved yet.`
            : 'You are signed in. Now choose a model.'}
        </p>
      )}
      {progress.type === 'failed' && (
        <FailureCard failure={progress.failure}>
          {progress.maySaveAnyway && (
            <>
              <span>Nothing was saved.</span>
              <button type="button" className="link-button" onClick={() => void submit(chat, 'save')}>
                Save anyway
              </button>
            </>
          )}
        </FailureCard>
      )}
    </div>
  );
}

function Busy({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <p className="setup-line quiet">
      <LoaderCircle size={14} className="spinner" />
      {text}
      {children}
    </p>
  );
}
