import type { Window } from './app.ts';
import { checkControls } from './controls.ts';
import { checkScreen, setTheme } from './screens.ts';

/** Checks the open dialog at 200% zoom, and narrow and wide in both themes. */
export async function checkLooks(app: Window, name: string) {
  await app.resize(960, 860);
  await app.zoom(200);
  await checkControls(app, name);
  await app.zoom(100);
  for (const width of [480, 1400]) {
    await app.resize(width, 900);
    for (const theme of ['dark', 'light'] as const) {
      await setTheme(app, theme);
      await checkScreen(app, `${name}-${width}-${theme}`, '.dialog');
    }
  }
}
