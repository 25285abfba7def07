import { resolve } from 'node:path';

/** The import prefixes of tsconfig.base.json, for the bundler and the unit tests. */
export const alias = {
  '#shared': resolve('src/shared'),
  '#main': resolve('src/main'),
  '#renderer': resolve('src/renderer'),
};
