import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { alias } from './aliases.ts';

export default defineConfig({
  main: {
    resolve: { alias },
    build: { target: 'node24' },
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload script cannot be an ES module.
    build: { target: 'node24', rollupOptions: { output: { format: 'cjs' } } },
  },
  renderer: {
    resolve: { alias },
    plugins: [react()],
    worker: { format: 'es' },
    build: { target: 'chrome146', minify: true, reportCompressedSize: false },
  },
});
