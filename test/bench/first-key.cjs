// Loaded ahead of both the app and the empty window, with Electron's --require. It prints what the page reports.
const path = require('node:path');
const { app, ipcMain } = require('electron');

app.on('session-created', (session) =>
  session.registerPreloadScript({ type: 'frame', filePath: path.join(__dirname, 'first-key-page.cjs') }),
);
ipcMain.on('first-key', (_event, seen) => console.log(`first-key ${JSON.stringify(seen)}`));
