// The baseline: an Electron window of the app's size, with one text field.
const { app, BrowserWindow } = require('electron');

void app.whenReady().then(() => new BrowserWindow({ width: 1400, height: 860 }).loadFile('index.html'));
