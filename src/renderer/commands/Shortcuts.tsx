import type { ReactNode } from 'react';
import { COMMANDS } from '#shared/commands';
import { REVIEW_KEYS } from '../changes/review-keys';
import { Dialog } from '../ui/Dialog';
import { keysLabel } from './keyboard';

/** Keys that belong to one control, and so are not in the command table. */
const LOCAL_KEYS = [
  { label: 'Stop, unless a permission request waits', keys: 'Esc' },
  { label: 'New line in a message', keys: 'Shift+Enter' },
  { label: 'Recall an earlier prompt', keys: 'Up' },
  { label: 'Allow once', keys: 'CmdOrCtrl+1' },
  { label: 'Deny', keys: 'CmdOrCtrl+2' },
  { label: 'Answer a permission request or a question', keys: 'CmdOrCtrl+1…9' },
  { label: 'Rename the chat in focus', keys: 'F2' },
  { label: 'Delete the chat in focus', keys: 'Delete' },
];

const CHANGES_KEYS = REVIEW_KEYS.map(({ label, keys }) => ({
  label: `Changes: ${label}`,
  keys: keys.map((key) => key.replace('Arrow', '')).join(' or '),
}));

export default function Shortcuts(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts">
      <dl className="facts" tabIndex={0}>
        {[...COMMANDS, ...LOCAL_KEYS, ...CHANGES_KEYS].map(
          ({ label, keys }) =>
            keys && (
              <div key={keys}>
                <dt>{label}</dt>
                <dd>
                  <kbd>{keysLabel(keys)}</kbd>
                </dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}
