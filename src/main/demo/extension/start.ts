import type { Act } from './stage.ts';

/** The stand-in has nothing to import ahead, and it stores a session when its release would. */
export const start: Act = {
  names: ['warm_up', 'no_empty_chats'],
  install(stage) {
    stage.intercept('_petasos/warm_up', async () => ({}));
  },
};
