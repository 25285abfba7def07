import { create } from 'zustand';
import { type Failure, toFailure } from '#shared/failure';
import { CUSTOM, isSameAddress, type Provider, type ProviderChoice, type ProviderList } from '#shared/setup';
import { callSetup } from './calls';

export type Fields = Omit<ProviderChoice, 'provider'>;

type Progress =
  | { type: 'idle' | 'passed' | 'signed-in' }
  | { type: 'testing' | 'saving'; chatId: string }
  | { type: 'failed'; failure: Failure; maySaveAnyway: boolean };

export interface FormState {
  list: ProviderList | null;
  listFailure: Failure | null;
  /** Null until the user types or picks one. */
  providerText: string | null;
  /** By provider, so that a key which was pasted for one is never sent to another. */
  typed: Record<string, Partial<Fields>>;
  progress: Progress;
}

export const UNTOUCHED = { providerText: null, typed: {}, progress: { type: 'idle' } } satisfies Partial<FormState>;

/** One for the window, and in memory only. It outlasts the form, which goes whenever Hermes is started again. */
export const useForm = create<FormState>(() => ({ ...UNTOUCHED, list: null, listFailure: null }));

export async function loadProviders(): Promise<void> {
  await callSetup('setup.providers', undefined).then(
    (list) => useForm.setState({ list, listFailure: null }),
    (error: unknown) => useForm.setState({ listFailure: toFailure(error) }),
  );
}

export interface Filled {
  providerText: string;
  /** Null while the text names none. */
  provider: Provider | null;
  choice: ProviderChoice;
  /** Whether an empty key field stands for a key or a sign-in that Hermes has. */
  hasStoredKey: boolean;
}

/** What the fields show: what was typed, over what config.yaml has. */
export function filledIn({ providerText, typed }: FormState, list: ProviderList): Filled {
  const { current } = list;
  const provider = findProvider(list, providerText ?? current.provider);
  const id = provider?.id ?? '';
  const configured = id === current.provider ? current : { address: '', model: '' };
  const choice = { ...configured, key: '', ...typed[id], provider: id };
  const hasMoved = id === CUSTOM && !isSameAddress(choice.address, current.address);
  return {
    providerText: providerText ?? provider?.name ?? current.provider,
    provider,
    choice,
    hasStoredKey: Boolean(provider?.isConnected) && !hasMoved,
  };
}

export function typeProvider(providerText: string): void {
  useForm.setState({ providerText, progress: { type: 'idle' } });
}

/** Puts the form on this provider, whatever it showed before. A key that was typed for another address is dropped. */
export function startFrom({ provider, address, model }: ProviderList['current']): void {
  const { list, typed } = useForm.getState();
  const before = typed[provider]?.address ?? list?.current.address ?? '';
  typeProvider(list?.providers.find(({ id }) => id === provider)?.name ?? provider);
  typeField(provider, { address, model, ...(provider === CUSTOM && !isSameAddress(address, before) && { key: '' }) });
}

export function typeField(provider: string, change: Partial<Fields>): void {
  useForm.setState(({ typed }) => ({
    typed: { ...typed, [provider]: { ...typed[provider], ...change } },
    progress: { type: 'idle' },
  }));
}

/** Where Hermes's own list is not to be had, any name is taken on trust. */
function findProvider({ providers, whyLimited }: ProviderList, text: string): Provider | null {
  const id = text.trim().toLowerCase();
  const listed = providers.find((one) => one.id === id) ?? providers.find(({ name }) => name.toLowerCase() === id);
  if (listed || !whyLimited || id === '') return listed ?? null;
  return { id, name: id, description: '', method: 'optional-key', isConnected: false, keyPage: '', models: [] };
}
