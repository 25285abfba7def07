import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app } from 'electron';

/** By then all that a launch needs has been compiled. Electron's exit would not save it. */
const SAVE_CODE_AFTER_MS = 5000;

/** Electron throws where it cannot make its usual folder. Once that is set by name it goes on, and `runApp` says why. */
function dataFolder(): string {
  try {
    return app.getPath('userData');
  } catch {
    const usual = join(app.getPath('appData'), app.name);
    app.setPath('userData', usual);
    return usual;
  }
}

// The packaged app's launcher on Linux asks for this to learn whether Chromium can start, so it must open nothing.
if (process.argv.includes('--version')) {
  process.stdout.write(`${app.getVersion()}\n`, () => app.exit());
} else {
  enableCompileCache(join(dataFolder(), 'compiled'));
  const { runApp } = await import('./desktop/app');
  runApp(process.argv);
  setTimeout(flushCompileCache, SAVE_CODE_AFTER_MS).unref();
}
