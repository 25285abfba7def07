import { type Failure, FailureError } from './failure';

/** Hermes's name for an endpoint that is known by its address alone. */
export const CUSTOM = 'custom';

export interface Provider {
  /** What `model.provider` is set to. */
  id: string;
  name: string;
  description: string;
  /** `wizard` is for those that need more than the form asks, such as a region. `hermes model` sets them up. */
  method: 'key' | 'optional-key' | 'sign-in' | 'wizard';
  /** Whether Hermes already has a key or a sign-in for it. */
  isConnected: boolean;
  /** Where its keys are made, or an empty text. */
  keyPage: string;
  /** Those that Hermes knows of without asking the provider. */
  models: string[];
}

/** What the form holds. An empty key stands for the one that Hermes has. The address is for `custom` only. */
export interface ProviderChoice {
  provider: string;
  address: string;
  key: string;
  model: string;
}

export interface ProviderList {
  providers: Provider[];
  current: Omit<ProviderChoice, 'key'>;
  /** Why Hermes's functions cannot be called. Then no key can be saved, and nothing tested. */
  whyLimited: Failure | null;
}

export function needsProvider({ kind }: Failure): boolean {
  return kind === 'no-provider' || kind === 'bad-key';
}

/** Takes the key out of what people paste with it: spaces, quotes, `Bearer` or a variable's name. */
export function readKey(pasted: string): string {
  const key = pasted
    .trim()
    .replace(/^(?:Bearer\s+|(?:export\s+)?[A-Z][A-Z0-9_]*_(?:KEY|TOKEN)=)/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  const at = key.search(/[^!-~]/);
  if (at >= 0)
    throw invalid(
      `Character ${at + 1} of the key is a space, or one that no key has.`,
      'Copy the key again, from where it was made.',
    );
  if (key.includes('${'))
    throw invalid("Hermes would take the `${` in this key for a variable's name.", 'Paste the key itself.');
  return key;
}

/** Gives the address that Hermes adds `/chat/completions` to. */
export function readAddress(typed: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid(
      'The address must start with http:// or https://.',
      'For Ollama on the same computer as Hermes, it is `http://localhost:11434/v1`.',
    );
  if (url.username || url.password || /(?:key|token|secret)=/i.test(url.search))
    throw invalid(
      'The address holds a password or a key, which Hermes would store with every chat.',
      'Take it out of the address, and paste it as the API key.',
    );
  return url.origin + url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '') + url.search;
}

export function isSameAddress(one: string, other: string): boolean {
  const plain = (address: string): string => (URL.parse(address.trim())?.href ?? address).replace(/\/+$/, '');
  return plain(one) === plain(other);
}

function invalid(cause: string, remedy: string): FailureError {
  return new FailureError({ kind: 'invalid', cause, remedy });
}
