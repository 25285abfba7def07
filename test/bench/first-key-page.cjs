// Reports the end of the frame that first shows a key in a text area.
const { ipcRenderer } = require('electron');

let isTaken = false;

// Keys come far faster than anyone types, and only to find the first moment. The rest would hold up that frame.
addEventListener(
  'keydown',
  (event) => {
    if (!isTaken) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

addEventListener(
  'input',
  ({ target, isTrusted }) => {
    isTaken = true;
    const report = () => {
      const isInField = isTrusted && target.isConnected && target.tagName === 'TEXTAREA';
      ipcRenderer.send('first-key', { at: Date.now(), text: isInField ? target.value : '' });
    };
    requestAnimationFrame(() => setTimeout(report));
  },
  { once: true, capture: true },
);
