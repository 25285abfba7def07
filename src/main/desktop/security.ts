import { session, shell, type WebContents } from 'electron';

const OUTSIDE_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

/** The page may write to the clipboard and use the microphone, and nothing else. */
function isAllowed(permission: string, mediaTypes: (string | undefined)[] = []): boolean {
  return permission === 'clipboard-sanitized-write' || (permission === 'media' && mediaTypes.join() === 'audio');
}

export function lockDownSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_page, permission, grant, details) =>
    grant(isAllowed(permission, 'mediaTypes' in details ? details.mediaTypes : [])),
  );
  defaultSession.setPermissionCheckHandler((_page, permission, _origin, { mediaType }) =>
    isAllowed(permission, [mediaType]),
  );
  // A second guard behind the page's policy: `file:////host/share` would contact that host.
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: url.startsWith('file:') }));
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
