import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';
import { alias } from './aliases.ts';

/** Hot reload needs an inline script and a socket, which the page's own policy forbids. */
const hotReloadPolicy: Plugin = {
  name: 'hot-reload-policy',
  apply: 'serve',
  transformIndexHtml: (html) =>
    html.replace("script-src 'self'", "script-src 'self' 'unsafe-inline'; connect-src 'self'"),
};

/**
 * Has V8 compile all of the page's first scripts at once. Chromium keeps only what was compiled while a script loaded,
 * so without this each launch would compile the first drawing's functions again.
 */
const compileAtOnce: Plugin = {
  name: 'compile-at-once',
  apply: 'build',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
      const first = chunks.flatMap(({ isEntry, fileName, imports }) => (isEntry ? [fileName, ...imports] : []));
      for (const chunk of chunks)
        if (first.includes(chunk.fileName)) chunk.code = `//# allFunctionsCalledOnLoad\n${chunk.code}`;
    },
  },
};

/** V8 keeps each script's text, at two bytes a letter if one is not Latin-1. A tagged template is left as it is written. */
const codegen = { asciiOnly: true };

export default defineConfig({
  main: {
    resolve: { alias },
    // The ACP library then waits by `setImmediate`. One message on a channel would load Node's whole HTTP client.
    define: { MessageChannel: 'undefined' },
    // electron-vite leaves only `dependencies` out of the bundle, and node-pty is an optional one.
    build: {
      target: 'node24',
      externalizeDeps: { include: ['node-pty'] },
      // Names stay, for stack traces.
      rollupOptions: { output: { minify: { compress: false, mangle: false, codegen } } },
    },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload script cannot be an ES module.
    build: { target: 'node24', rollupOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    resolve: { alias },
    plugins: [react(), hotReloadPolicy, compileAtOnce],
    worker: { format: 'es' },
    build: {
      target: 'chrome146',
      minify: true,
      rollupOptions: { output: { minify: { compress: true, mangle: true, codegen } } },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 4000,
    },
  },
});
