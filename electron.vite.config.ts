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

export default defineConfig({
  main: {
    resolve: { alias },
    // electron-vite leaves only `dependencies` out of the bundle, and node-pty is an optional one.
    build: {
      target: 'node24',
      externalizeDeps: { include: ['node-pty'] },
      // V8 keeps each script's text, at two bytes a letter if one is not Latin-1. Names stay, for stack traces.
      rollupOptions: { output: { minify: { compress: false, mangle: false, codegen: { asciiOnly: true } } } },
    },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload script cannot be an ES module.
    build: { target: 'node24', rollupOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    resolve: { alias },
    plugins: [react(), hotReloadPolicy],
    worker: { format: 'es' },
    build: { target: 'chrome146', minify: true, reportCompressedSize: false, chunkSizeWarningLimit: 4000 },
  },
});
