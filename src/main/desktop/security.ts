import { session, shell, type WebContents } from 'electron';

const OUTSIDE_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

const ALLOWED_PERMISSIONS = new Set(['clipboard-sanitized-write']);

export function lockDownSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_page, permission, grant) => grant(ALLOWED_PERMISSIONS.has(permission)));
  defaultSession.setPermissionCheckHandler((_page, permission) => ALLOWED_PERMISSIONS.has(permission));
}

/** The page goes nowhere and opens nothing. A link that it tries to open goes to the system, if it is of a safe kind. */
export function lockDownPage(page: WebContents): void {
  page.on('will-navigate', (event) => {
    // The development server reloads the page by navigating to it.
    if (event.url !== page.getURL()) event.preventDefault();
  });
  page.setWindowOpenHandler(({ url }) => {
    if (OUTSIDE_PROTOCOLS.has(URL.parse(url)?.protocol ?? '')) void shell.openExternal(url);
    return { action: 'deny' };
  });
}
