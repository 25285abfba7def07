import { AudioLines, CircleStop, Mic, Volume2, VolumeX } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { replyText, type Turn } from '#shared/transcript/model';
import { useChat } from '../chat/chat-store';
import { runCommand } from '../commands/actions';
import { useChatsInView } from '../shell/in-view';
import { changeSettings, useSetting } from '../shell/window-store';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { toggleDictation, useDictation } from './dictation';
import { readAloud, stopReading, useSpeaking } from './speech';

/** A press longer than this is held, and letting go ends the recording. */
const HOLD_MS = 600;

/** The Markdown parser has come with the transcript. Imported above, it would be in the page's first script. */
async function readTurn(turn: Turn): Promise<void> {
  const { plainText } = await import('#shared/plain-text');
  readAloud(turn.id, plainText(replyText(turn)));
}

export function ReadAloudButton({ turn }: { turn: Turn }): ReactNode {
  const isRead = useSpeaking(({ turnId }) => turnId === turn.id);
  const toggle = (): void => (isRead ? stopReading() : attempt(readTurn(turn)));
  return <IconButton label="Read aloud" icon={isRead ? VolumeX : Volume2} aria-pressed={isRead} onClick={toggle} />;
}

/** Hold it to talk, or click once to start and once to stop. */
export function DictateButton(): ReactNode {
  const chatId = useChat((chat) => chat.id);
  const { state: ofWindow, chatId: forId } = useDictation();
  // A recording for a chat that is out of view shows everywhere, so that it can still be stopped.
  const isInOtherPane = useChatsInView((ids) => forId !== chatId && ids.some((id) => id === forId));
  const state = isInOtherPane ? 'idle' : ofWindow;
  const pressedAt = useRef(0);
  return (
    <>
      <small className="quiet" aria-live="polite">
        {state === 'recording' && 'Listening…'}
        {state === 'transcribing' && 'Transcribing…'}
      </small>
      <IconButton
        label="Dictate"
        icon={state === 'recording' ? CircleStop : Mic}
        aria-pressed={state === 'recording'}
        disabled={isInOtherPane && ofWindow !== 'idle'}
        onPointerDown={({ timeStamp, currentTarget, pointerId }) => {
          pressedAt.current = timeStamp;
          currentTarget.setPointerCapture(pointerId);
          toggleDictation(chatId);
        }}
        onPointerUp={({ timeStamp }) =>
          state === 'recording' && timeStamp - pressedAt.current > HOLD_MS && toggleDictation(chatId)
        }
        onClick={({ detail }) => detail === 0 && toggleDictation(chatId)}
      />
    </>
  );
}

export function VoiceMenu(): ReactNode {
  const readReplies = useSetting('readReplies');
  return (
    <Menu trigger={<IconButton label="Voice" icon={AudioLines} />}>
      <MenuItem onChoose={() => runCommand('dictate')}>Dictate</MenuItem>
      <MenuItem chosen={readReplies} onChoose={() => attempt(changeSettings({ readReplies: !readReplies }))}>
        Read replies automatically
      </MenuItem>
      <MenuItem onChoose={() => runCommand('settings')}>Voice settings…</MenuItem>
    </Menu>
  );
}
