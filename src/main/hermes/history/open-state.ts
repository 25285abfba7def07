import type { Installed } from '../python';
import { StateDatabase } from './database';

/** The profile's `state.db`, for reads that are about no one chat. */
export async function openState(hermes: Installed): Promise<StateDatabase> {
  return new StateDatabase(hermes.host, (await hermes.install()).database);
}
