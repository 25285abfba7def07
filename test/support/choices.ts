import { changeDefaults } from '#main/chat/new-chat-defaults';
import { type Defaults, EFFORT, effortIn } from '#shared/choices';
import type { Headless } from './headless';

export const effortOf = (app: Headless) => effortIn(app.view.session.options);

export const chooseEffort = (app: Headless, level: string) => app.chat.choose({ options: { [EFFORT]: level } });

/** The model, effort and mode that the chat shows. */
export const shownIn = (app: Headless) => [app.view.session.modelId, effortOf(app)?.current, app.view.session.modeId];

/** As the Settings dialog does. The app must have been opened with `settings`, which this changes. */
export const setDefaults = (app: Headless, defaults: Partial<Defaults>) =>
  changeDefaults(app.workspace, (change) => Object.assign(app.options.settings!, change), defaults);
