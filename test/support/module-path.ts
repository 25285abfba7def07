import type { Plugin } from 'vite';

/** electron-vite bundles a `?modulePath` import and gives the bundle's path. Here Node runs the source as it is. */
export const modulePath: Plugin = {
  name: 'module-path',
  enforce: 'pre',
  load(id) {
    const [path, query] = id.split('?');
    return query === 'modulePath' ? `export default ${JSON.stringify(path)}` : null;
  },
};
