// The page has a scheme of its own, since Chromium keeps no compiled code for a `file:` page.
import { join } from 'node:path';
import { protocol } from 'electron';

const SCHEME = 'petasos';

export const PAGE_URL = `${SCHEME}://app/index.html`;

export const PAGE_FOLDER = join(import.meta.dirname, '../renderer');

const OWN_FILE = new RegExp(`^${SCHEME}://app/(index\\.html|assets/\\w[\\w.-]*)$`);

/** Chromium's `ERR_FILE_NOT_FOUND`. */
const NOT_FOUND = -6;

/** Electron takes this only before it is ready. A page that is not `secure` has no clipboard or microphone. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the files of the build, and no others. `protocol.handle` would first load Node's whole HTTP client. */
export function servePage(): void {
  protocol.registerFileProtocol(SCHEME, ({ url }, answer) => {
    const name = OWN_FILE.exec(url)?.[1];
    answer(name === undefined ? { error: NOT_FOUND } : { path: join(PAGE_FOLDER, name) });
  });
}
