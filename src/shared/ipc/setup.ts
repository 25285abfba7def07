import { z } from 'zod';
import type { Failure } from '../failure';
import type { ProviderList } from '../setup';
import { call } from './call';
import { id } from './chat';

const name = z.string().trim().max(300);

const choice = z.object({
  provider: name.min(1),
  address: z.string().trim().max(2000),
  key: z.string().max(20_000),
  model: name,
});

export const setupCalls = {
  'setup.providers': call(z.void()).returns<ProviderList>(),
  'setup.choiceOfChat': call(z.object({ chatId: id })).returns<ProviderList['current']>(),
  /** Changes whenever config.yaml or .env does. */
  'setup.configStamp': call(z.void()).returns<string>(),
  'setup.models': call(choice).returns<string[]>(),
  /** Saves nothing. Gives the address at which a custom endpoint answered, which may have gained `/v1`. */
  'setup.test': call(choice).returns<{ address: string }>(),
  'setup.cancelTest': call(z.void()),
  /** Gives a warning if Hermes will not use all that was saved. */
  'setup.save': call(choice.extend({ model: name.min(1) })).returns<Failure | null>(),
  /** Has the chat's next agent take the provider and model of config.yaml. */
  'setup.useInChat': call(z.object({ chatId: id })),
  'setup.installCommand': call(z.void()).returns<string>(),
  /** Searches afresh, and gives whether Hermes is there now. */
  'setup.findHermes': call(z.void()).returns<boolean>(),
};
