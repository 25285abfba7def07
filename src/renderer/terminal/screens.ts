// A screen lasts as long as its tab, and is in the page only while that tab is shown.
import { toFailure } from '#shared/failure';
import type { Palette } from './colors';
import { Screen } from './screen';
import { noteEnded, type TerminalTab, useTerminals } from './terminal-store';

/** By tab id, each with the run of the tab that it last started. */
const screens = new Map<string, { screen: Screen; run: number | null }>();

useTerminals.subscribe((all) => {
  const tabIds = Object.values(all).flatMap(({ tabs }) => tabs.map(({ id }) => id));
  for (const [id, { screen }] of screens) {
    if (tabIds.includes(id)) continue;
    screens.delete(id);
    screen.dispose();
  }
});

/** Puts the tab's screen into `place`. */
export function showScreen(tab: TerminalTab, place: HTMLElement, palette: Palette): Screen {
  const known = screens.get(tab.id)?.screen;
  known?.moveTo(place);
  const screen = known ?? new Screen(tab.id, place, palette, (code) => noteEnded(tab, { code }));
  if (!known) screens.set(tab.id, { screen, run: null });
  return screen;
}

/** Starts the tab's program, once for each run. */
export function startProgram(tab: TerminalTab): void {
  const kept = screens.get(tab.id);
  if (!kept || kept.run === tab.run) return;
  kept.run = tab.run;
  kept.screen.start(tab).catch((error: unknown) => noteEnded(tab, { failure: toFailure(error) }));
}
