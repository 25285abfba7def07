import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { HOSTILE, PICTURE } from './samples.ts';

const PAGE = `# Rounding\n\nRound **half to even** to keep sums fair.\n\n${HOSTILE}\n\n![A chart](/chart.png)\n`;

/** Answers on loopback as the two services that Hermes can be pointed at: Tavily for the web, Camofox for a browser. */
export async function startWebServer() {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const action = new URL(request.url!, url).pathname.split('/').at(-1)!;
    if (action === 'screenshot') return response.end(readFileSync(PICTURE));
    const answers: Record<string, object | undefined> = {
      search: {
        results: [
          { title: 'Rounding half to even', url: `${url}/rounding`, content: 'Why banks round this way.' },
          { title: HOSTILE, url: 'javascript:void(0)', content: HOSTILE },
        ],
      },
      extract: {
        results: [{ url: `${url}/rounding`, title: 'Rounding half to even', raw_content: PAGE }],
        failed_results: [{ url: `${url}/gone`, error: '404 Not Found' }],
      },
      tabs: { tabId: 'tab' },
      snapshot: { snapshot: `- heading "Shop" [e1]\n- button "Pay" [e2]\n- text: ${HOSTILE}`, refsCount: 2 },
      click: { url: `${url}/paid` },
    };
    response.writeHead(body.includes('outage') ? 503 : 200, { 'content-type': 'application/json' });
    return response.end(JSON.stringify(answers[action] ?? {}));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, stop: () => server.close().closeAllConnections() };
}
