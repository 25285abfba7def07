import { app } from 'electron';

/**
 * With memory to spare, V8 lets a heap grow to four times what is alive before it collects. A page's garbage also holds
 * on to the nodes of each row that has scrolled away, which came to 200 MB in a long chat. Call it before a window opens.
 */
export function limitPageGarbage(): void {
  // Flags from the command line come last, and so win.
  const given = app.commandLine.getSwitchValue('js-flags');
  app.commandLine.appendSwitch('js-flags', `--heap-growing-percent=20 ${given}`.trim());
}
