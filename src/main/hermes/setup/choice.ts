// What can be done with a provider that the user has chosen in the form: list its models, test it, save it.
import { z } from 'zod';
import { type Failure, FailureError, toFailure } from '#shared/failure';
import { CUSTOM, type ProviderChoice, readAddress, readKey } from '#shared/setup';
import { type ConfigEdit, editedConfig, readConfig, setInConfig } from '../config';
import type { Hermes } from '../hermes';
import { runSideScript } from '../side-script';
import { planSetup } from './plan';
import source from './providers.py?raw';
import { explainTest, failedTestSchema } from './test-failures';

/** Beyond the 90 s that the script gives the model. */
const LIMIT_MS = 150_000;

interface Prepared {
  edits: ConfigEdit[];
  /** `config` is the text to try the choice with, or null where what Hermes has stored is tried. */
  request: ProviderChoice & { keyVariable: string | null; config: string | null };
}

const OVERRIDES = {
  key: {
    cause: 'The key is saved, but Hermes has another one for this provider, and uses that first.',
    remedy: 'Find it with `hermes auth list`, and take it out with `hermes auth remove`.',
  },
  address: {
    cause: 'The endpoint is saved, but Hermes uses another address.',
    remedy: 'Take `CUSTOM_BASE_URL` out of its .env, or rename the endpoint that config.yaml calls `custom`.',
  },
};

export async function listModels(hermes: Hermes, choice: ProviderChoice, signal: AbortSignal): Promise<string[]> {
  const prepared = await prepare(hermes, withAddress(choice), signal);
  return call(hermes, prepared, ['list_models', 'list the models', z.array(z.string())], signal);
}

/** Asks the model one short question, and gives the address at which it answered. Nothing is saved. */
export async function testProvider(hermes: Hermes, choice: ProviderChoice, signal: AbortSignal): Promise<string> {
  const ask = async (address: string): Promise<z.infer<typeof failedTestSchema> | null> => {
    const prepared = await prepare(hermes, { ...choice, address }, signal);
    return call(hermes, prepared, ['ask_model', 'test the provider', failedTestSchema.nullable()], signal);
  };
  const { address } = withAddress(choice);
  const failed = await ask(address);
  if (!failed) return address;
  // Most servers print their address without the `/v1` that their API lies under.
  const mayLackVersion = URL.parse(address)?.origin === address && [200, 404, 405].includes(failed.status ?? 0);
  const again = mayLackVersion ? await ask(`${address}/v1`) : failed;
  if (!again) return `${address}/v1`;
  throw new FailureError(explainTest(again, choice.model));
}

/** Gives a warning if Hermes will not use all that was saved. */
export async function saveProvider(
  hermes: Hermes,
  choice: ProviderChoice,
  signal: AbortSignal,
): Promise<Failure | null> {
  const prepared = await prepare(hermes, choice.key.trim() ? withAddress(choice) : choice, signal);
  if (prepared.request.key === '') return setInConfig(hermes, prepared.edits, signal).then(() => null);
  await call(hermes, prepared, ['save_key', 'save the key', z.null()], signal);
  await setInConfig(hermes, prepared.edits, signal).catch((error: unknown) => {
    const failure = toFailure(error);
    throw new FailureError({ ...failure, cause: `The key is saved, but not the provider. ${failure.cause}` });
  });
  const answer = z.enum(['key', 'address']).nullable();
  const override = await call(hermes, prepared, ['find_override', 'check the key that it has saved', answer], signal);
  return override && { kind: 'provider', ...OVERRIDES[override] };
}

/** With no address, Hermes would take `custom` for OpenRouter, and send it the key. */
function withAddress(choice: ProviderChoice): ProviderChoice {
  return { ...choice, address: choice.provider === CUSTOM ? readAddress(choice.address) : '' };
}

async function prepare(hermes: Hermes, typed: ProviderChoice, signal: AbortSignal): Promise<Prepared> {
  const choice = { ...(typed.address ? withAddress(typed) : typed), key: readKey(typed.key) };
  const config = await readConfig(hermes, signal);
  const { edits, keyVariable } = planSetup(config.values, choice);
  // An edit that cannot be made is refused here, before a key is sent or saved.
  const edited = await editedConfig(config, edits);
  const isNew = choice.key !== '' || choice.provider === CUSTOM;
  return { edits, request: { ...choice, keyVariable, config: isNew ? edited : null } };
}

function call<Answer>(
  hermes: Hermes,
  { request }: Prepared,
  [action, what, answer]: [action: string, what: string, answer: z.ZodType<Answer>],
  signal: AbortSignal,
): Promise<Answer> {
  const script = { source, request: { ...request, action }, answer, what };
  return runSideScript(hermes, { ...script, secret: request.key, timeoutMs: LIMIT_MS }, signal);
}
