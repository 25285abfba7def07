import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app } from 'electron';

/** By then all that a launch needs has been compiled. Electron's exit would not save it. */
const SAVE_CODE_AFTER_MS = 5000;

enableCompileCache(join(app.getPath('userData'), 'compiled'));
const { runApp } = await import('./desktop/app');
runApp(process.argv);
setTimeout(flushCompileCache, SAVE_CODE_AFTER_MS).unref();
