import './changes.css';
import { ChevronDown, Columns2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { WHOLE_CHAT } from '#shared/changes';
import { counted } from '#shared/counted';
import { useChatStore } from '../chat/chat-store';
import { formatMoment } from '../ui/clock';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { useDiffStyle } from './diff-style';
import { chooseScope } from './review';
import { type ScopeChoice, THIS_TURN } from './scopes';
import { useScope } from './use-scope';

export default function ScopeControls(): ReactNode {
  const chat = useChatStore();
  const { scope, choices } = useScope();
  const { isSplit } = useDiffStyle();
  const item = (id: string, label: string, hint?: string): ReactNode => (
    <MenuItem key={id} chosen={id === scope.id} hint={hint} onChoose={() => chooseScope(chat, id)}>
      <bdi>{label}</bdi>
    </MenuItem>
  );
  return (
    <div className="changes-controls">
      <Menu
        trigger={
          <button type="button" className="text-button" title="Which changes to show">
            <bdi className="clipped">{scope.label}</bdi>
            <ChevronDown size={13} />
          </button>
        }
      >
        {item(THIS_TURN, 'This turn')}
        {item(WHOLE_CHAT, 'Whole chat')}
        {choices.length > 0 && <MenuSeparator />}
        {choices.map((choice) => item(choice.id, choice.title, hintOf(choice)))}
      </Menu>
      <IconButton
        label="Side by side"
        icon={Columns2}
        aria-pressed={isSplit}
        onClick={() => useDiffStyle.setState({ isSplit: !isSplit })}
      />
    </div>
  );
}

function hintOf({ startedAt, set }: ScopeChoice): string {
  const size = !set || set.failure ? 'no snapshots' : set.isOpen ? 'still working' : counted(set.files, 'file');
  const undone = { none: '', some: 'partly undone', all: 'undone' }[set?.undone ?? 'none'];
  return [formatMoment(startedAt), size, set?.isRewound && 'rewound', undone].filter(Boolean).join(' · ');
}
