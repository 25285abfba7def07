export interface Command {
  label: string;
  menu: 'File' | 'Edit' | 'View' | 'Chat' | 'Help';
  /** As Electron writes an accelerator. */
  keys?: string;
  /** Does the same, for where a layout cannot type `keys` or an input method takes them. */
  otherKeys?: string;
}

const TABLE = {
  'new-chat': { label: 'New chat', menu: 'File', keys: 'CmdOrCtrl+N' },
  'new-beside': { label: 'New chat beside (split)', menu: 'File', keys: 'CmdOrCtrl+Shift+N' },
  servers: { label: 'Servers…', menu: 'File' },
  'set-up-provider': { label: 'Set up a provider…', menu: 'File' },
  export: { label: 'Export chat as Markdown…', menu: 'File' },
  settings: { label: 'Settings…', menu: 'File', keys: 'CmdOrCtrl+,' },
  find: { label: 'Find in chat', menu: 'Edit', keys: 'CmdOrCtrl+F' },
  search: { label: 'Search all chats', menu: 'Edit', keys: 'CmdOrCtrl+Shift+F' },
  quote: { label: 'Quote selection', menu: 'Edit', keys: 'CmdOrCtrl+Shift+.' },
  'copy-reply': { label: 'Copy last reply', menu: 'Edit', keys: 'CmdOrCtrl+Shift+Y' },
  palette: { label: 'Command palette', menu: 'View', keys: 'CmdOrCtrl+K' },
  'go-to-chat': { label: 'Go to a chat…', menu: 'View', keys: 'CmdOrCtrl+P' },
  'next-chat': { label: 'Next chat', menu: 'View', keys: 'Ctrl+Tab' },
  'previous-chat': { label: 'Previous chat', menu: 'View', keys: 'Ctrl+Shift+Tab' },
  'open-beside': { label: 'Open a chat beside…', menu: 'View', keys: 'CmdOrCtrl+Shift+O' },
  'next-pane': {
    label: 'Go to the pane on the right',
    menu: 'View',
    keys: 'CmdOrCtrl+Shift+]',
    otherKeys: 'CmdOrCtrl+PageDown',
  },
  'previous-pane': {
    label: 'Go to the pane on the left',
    menu: 'View',
    keys: 'CmdOrCtrl+Shift+[',
    otherKeys: 'CmdOrCtrl+PageUp',
  },
  'close-pane': { label: 'Close this pane', menu: 'View', keys: 'CmdOrCtrl+Shift+W' },
  archived: { label: 'Show archived chats', menu: 'View' },
  'focus-composer': { label: 'Go to composer', menu: 'View', keys: 'CmdOrCtrl+L' },
  'focus-inspector': { label: 'Go to the inspector', menu: 'View', keys: 'CmdOrCtrl+Shift+K' },
  'toggle-sessions': { label: 'Show or hide sessions', menu: 'View', keys: 'CmdOrCtrl+B' },
  'toggle-inspector': { label: 'Show or hide inspector', menu: 'View', keys: 'CmdOrCtrl+I' },
  review: { label: 'Review changes', menu: 'View', keys: 'CmdOrCtrl+Shift+G' },
  'toggle-mode': { label: 'Switch between Chat and Terminal', menu: 'View', keys: 'Ctrl+`' },
  waiting: { label: 'Waiting requests', menu: 'View', keys: 'CmdOrCtrl+Shift+A' },
  'next-request': { label: 'Go to the next request', menu: 'View', keys: 'CmdOrCtrl+Shift+J' },
  memory: { label: 'Hermes: Memory', menu: 'View', keys: 'CmdOrCtrl+Shift+H' },
  skills: { label: 'Hermes: Skills', menu: 'View' },
  scheduled: { label: 'Hermes: Scheduled', menu: 'View' },
  usage: { label: 'Hermes: Usage', menu: 'View' },
  stop: { label: 'Stop', menu: 'Chat', keys: 'CmdOrCtrl+.' },
  'edit-last': { label: 'Edit and resend the last prompt', menu: 'Chat', keys: 'CmdOrCtrl+E' },
  'ask-again': { label: 'Ask again', menu: 'Chat' },
  'undo-last': { label: "Undo last turn's changes", menu: 'Chat', keys: 'CmdOrCtrl+Shift+B' },
  'redo-last': { label: "Redo last turn's changes", menu: 'Chat', keys: 'CmdOrCtrl+Shift+R' },
  'choose-model': { label: 'Choose the model…', menu: 'Chat', keys: 'CmdOrCtrl+Shift+M' },
  'choose-effort': {
    label: 'Choose the reasoning effort…',
    menu: 'Chat',
    keys: 'CmdOrCtrl+Shift+E',
    otherKeys: 'CmdOrCtrl+Shift+T',
  },
  'choose-mode': { label: 'Choose the mode…', menu: 'Chat', keys: 'CmdOrCtrl+Shift+L' },
  'choose-folder': { label: 'Choose the working folder…', menu: 'Chat', keys: 'CmdOrCtrl+O' },
  attach: { label: 'Attach images or files…', menu: 'Chat', keys: 'CmdOrCtrl+U' },
  dictate: { label: 'Dictate', menu: 'Chat', keys: 'CmdOrCtrl+Shift+D' },
  compact: { label: 'Compact into a fresh chat…', menu: 'Chat' },
  compress: { label: 'Compress in place…', menu: 'Chat' },
  'continue-in-terminal': { label: 'Continue in Terminal', menu: 'Chat' },
  rename: { label: 'Rename chat…', menu: 'Chat' },
  pin: { label: 'Pin or unpin chat', menu: 'Chat' },
  archive: { label: 'Archive chat', menu: 'Chat', keys: 'CmdOrCtrl+Shift+X' },
  fork: { label: 'Fork chat', menu: 'Chat' },
  delete: { label: 'Delete chat…', menu: 'Chat' },
  'restart-agent': { label: 'Restart agent', menu: 'Chat' },
  shortcuts: { label: 'Keyboard shortcuts', menu: 'Help', keys: 'CmdOrCtrl+/', otherKeys: 'F1' },
  logs: { label: 'Logs', menu: 'Help' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof TABLE;

const isCommandId = (id: string): id is CommandId => id in TABLE;

/** The one table behind the menus, the palette, the shortcuts and their sheet. */
export const COMMANDS: (Command & { id: CommandId })[] = Object.keys(TABLE)
  .filter(isCommandId)
  .map((id) => ({ id, ...TABLE[id] }));
