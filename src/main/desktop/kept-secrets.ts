import { z } from 'zod';
import type { Kept } from '#main/store/kept';
import type { Store } from '#main/store/store';

/** Passwords and passphrases by their ids, each as the system's keychain encrypted it. */
export function keptSecrets(store: Store): Kept<Record<string, string>> {
  return store.kept('secrets', z.record(z.string(), z.string()), {});
}
