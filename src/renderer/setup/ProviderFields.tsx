import { Eye, EyeOff } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { counted } from '#shared/counted';
import { CUSTOM, type Provider } from '#shared/setup';
import { useWindow } from '../shell/window-store';
import { IconButton } from '../ui/IconButton';
import { useAnswer } from '../ui/use-answer';
import { callSetup } from './calls';
import { type Filled, typeField } from './form-state';
import { PickField } from './PickField';

interface Props extends Filled {
  provider: Provider;
  /** Hermes's functions cannot be called. */
  isLimited: boolean;
  readOnly: boolean;
}

/** The fields that this provider needs. */
export function ProviderFields(props: Props): ReactNode {
  const { provider, isLimited } = props;
  if (provider.method === 'wizard') return null;
  return (
    <>
      {provider.id === CUSTOM && <AddressField {...props} />}
      {provider.method !== 'sign-in' && !isLimited && <KeyField {...props} />}
      <ModelField {...props} />
    </>
  );
}

function AddressField({ choice, readOnly }: Props): ReactNode {
  const id = useId();
  const server = useWindow((state) => state.server);
  return (
    <div className="field">
      <label htmlFor={id}>Address</label>
      <input
        id={id}
        className="input"
        inputMode="url"
        placeholder="http://localhost:11434/v1"
        spellCheck={false}
        readOnly={readOnly}
        aria-describedby={`${id}-hint`}
        value={choice.address}
        onChange={({ target }) => typeField(choice.provider, { address: target.value })}
      />
      <small id={`${id}-hint`} className="quiet">
        {server.kind === 'remote' && `As ${server.name} reaches it.`}
      </small>
    </div>
  );
}

function KeyField({ provider, choice, hasStoredKey, readOnly }: Props): ReactNode {
  const id = useId();
  const [isShown, setShown] = useState(false);
  const server = useWindow((state) => state.server);
  const whenEmpty = provider.method === 'key' ? 'Paste the key' : 'Leave empty if it needs none';
  return (
    <div className="field">
      <label htmlFor={id}>API key</label>
      <div className="key-field">
        <input
          id={id}
          name="key"
          className="input"
          type={isShown ? 'text' : 'password'}
          autoComplete="off"
          spellCheck={false}
          placeholder={hasStoredKey ? 'Leave empty to keep the saved one' : whenEmpty}
          readOnly={readOnly}
          aria-describedby={`${id}-hint`}
          value={choice.key}
          onChange={({ target }) => typeField(choice.provider, { key: target.value })}
        />
        <IconButton
          label={isShown ? 'Hide the key' : 'Show the key'}
          icon={isShown ? EyeOff : Eye}
          onClick={() => setShown(!isShown)}
        />
      </div>
      <small id={`${id}-hint`} className="quiet">
        Hermes keeps it{server.kind === 'remote' && ` on ${server.name}`}. Petasos stores no copy.{' '}
        {provider.keyPage && (
          <a href={provider.keyPage} target="_blank" rel="noreferrer">
            Get a key
          </a>
        )}
      </small>
    </div>
  );
}

/** The provider is asked only when this field is entered, so that no key goes to a half-typed address. */
function ModelField({ provider, choice, hasStoredKey, isLimited, readOnly }: Props): ReactNode {
  const [entered, setEntered] = useState('');
  const isReachable =
    provider.id === CUSTOM
      ? choice.address.trim() !== ''
      : provider.method === 'optional-key' || hasStoredKey || choice.key.trim() !== '';
  const question = JSON.stringify([choice.address, choice.key, hasStoredKey]);
  const asks = entered === question && isReachable && !isLimited;
  const { value, failure, isStale } = useAnswer(asks ? question : '', async () =>
    asks ? callSetup('setup.models', choice) : [],
  );
  const models = value?.length && !isStale ? value : provider.models;
  const found =
    models.length > 0 ? `${counted(models.length, 'model')} to pick from.` : 'No list of models came. Type the name.';
  return (
    <PickField
      label="Model"
      placeholder="Pick one, or type its name"
      value={choice.model}
      options={models.map((name) => ({ name }))}
      readOnly={readOnly}
      hint={asks && (isStale ? 'Asking for its models…' : (failure?.cause ?? found))}
      onChange={(model) => typeField(choice.provider, { model })}
      onFocus={() => setEntered(question)}
    />
  );
}
