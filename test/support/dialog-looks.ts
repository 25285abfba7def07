import type { Window } from './app.ts';
import { checkScreen, setTheme } from './screens.ts';

/** Checks the open dialog narrow and wide, in both themes. */
export async function checkLooks(app: Window, name: string) {
  for (const width of [480, 1400]) {
    await app.resize(width, 900);
    for (const theme of ['dark', 'light'] as const) {
      await setTheme(app, theme);
      await checkScreen(app, `${name}-${width}-${theme}`, '.dialog');
    }
  }
}
