export interface Command {
  label: string;
  menu: 'File' | 'Edit' | 'View' | 'Chat' | 'Help';
  /** As Electron writes an accelerator. */
  keys?: string;
}

const TABLE = {
  'new-chat': { label: 'New chat', menu: 'File', keys: 'CmdOrCtrl+N' },
  servers: { label: 'Servers…', menu: 'File' },
  export: { label: 'Export chat as Markdown…', menu: 'File' },
  settings: { label: 'Settings…', menu: 'File', keys: 'CmdOrCtrl+,' },
  find: { label: 'Find in chat', menu: 'Edit', keys: 'CmdOrCtrl+F' },
  search: { label: 'Search all chats', menu: 'Edit', keys: 'CmdOrCtrl+Shift+F' },
  quote: { label: 'Quote selection', menu: 'Edit', keys: 'CmdOrCtrl+Shift+.' },
  'copy-reply': { label: 'Copy last reply', menu: 'Edit', keys: 'CmdOrCtrl+Shift+Y' },
  palette: { label: 'Command palette', menu: 'View', keys: 'CmdOrCtrl+K' },
  'next-chat': { label: 'Next chat', menu: 'View', keys: 'Ctrl+Tab' },
  'previous-chat': { label: 'Previous chat', menu: 'View', keys: 'Ctrl+Shift+Tab' },
  'focus-composer': { label: 'Go to composer', menu: 'View', keys: 'CmdOrCtrl+L' },
  'toggle-sessions': { label: 'Show or hide sessions', menu: 'View', keys: 'CmdOrCtrl+B' },
  'toggle-inspector': { label: 'Show or hide inspector', menu: 'View', keys: 'CmdOrCtrl+I' },
  review: { label: 'Review changes', menu: 'View', keys: 'CmdOrCtrl+Shift+G' },
  'toggle-mode': { label: 'Switch between Chat and Terminal', menu: 'View', keys: 'Ctrl+`' },
  waiting: { label: 'Waiting requests', menu: 'View', keys: 'CmdOrCtrl+Shift+A' },
  'next-request': { label: 'Go to the next request', menu: 'View', keys: 'CmdOrCtrl+Shift+J' },
  stop: { label: 'Stop', menu: 'Chat', keys: 'CmdOrCtrl+.' },
  'edit-last': { label: 'Edit and resend the last prompt', menu: 'Chat', keys: 'CmdOrCtrl+E' },
  'ask-again': { label: 'Ask again', menu: 'Chat' },
  'undo-last': { label: "Undo last turn's changes", menu: 'Chat' },
  'redo-last': { label: "Redo last turn's changes", menu: 'Chat' },
  attach: { label: 'Attach images or files…', menu: 'Chat', keys: 'CmdOrCtrl+U' },
  dictate: { label: 'Dictate', menu: 'Chat', keys: 'CmdOrCtrl+Shift+D' },
  compact: { label: 'Compact into a fresh chat…', menu: 'Chat' },
  compress: { label: 'Compress in place…', menu: 'Chat' },
  'continue-in-terminal': { label: 'Continue in Terminal', menu: 'Chat' },
  rename: { label: 'Rename chat…', menu: 'Chat' },
  fork: { label: 'Fork chat', menu: 'Chat' },
  delete: { label: 'Delete chat…', menu: 'Chat' },
  'restart-agent': { label: 'Restart agent', menu: 'Chat' },
  shortcuts: { label: 'Keyboard shortcuts', menu: 'Help', keys: 'CmdOrCtrl+/' },
  logs: { label: 'Logs', menu: 'Help' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof TABLE;

const isCommandId = (id: string): id is CommandId => id in TABLE;

/** The one table behind the menus, the palette, the shortcuts and their sheet. */
export const COMMANDS: (Command & { id: CommandId })[] = Object.keys(TABLE)
  .filter(isCommandId)
  .map((id) => ({ id, ...TABLE[id] }));
