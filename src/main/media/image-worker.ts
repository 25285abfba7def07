import { registerHooks } from 'node:module';
import { messageOf } from '#shared/failure';

export type ImageAnswer = { url: string } | { trouble: string };

// sharp's native Linux build clashes with Electron's GLib. Hidden from it, sharp takes its WebAssembly build.
registerHooks({
  resolve(specifier, context, next) {
    if (specifier.startsWith('@img/sharp-linux')) throw new Error('Not used under Electron.');
    return next(specifier, context);
  },
});

process.parentPort.on('message', ({ data: { bytes, maxChars } }) => {
  void import('./shrink-image')
    .then(({ shrinkImage }) => shrinkImage(bytes, maxChars))
    .then(
      (url): ImageAnswer => ({ url }),
      (error: unknown) => ({ trouble: messageOf(error) }),
    )
    .then((answer) => process.parentPort.postMessage(answer));
});
