import { ArrowLeft } from 'lucide-react';
import { type ReactNode, type Ref, type SyntheticEvent, useId } from 'react';
import type { Skill } from '#shared/ipc/skills';
import { draftOf, editDraft } from '../../chat/drafts';
import { focusedChat, newChat } from '../../chat/watched-chats';
import { runCommand } from '../../commands/actions';
import { FolderContext } from '../../files/open-file';
import { Markdown } from '../../markdown/Markdown';
import { closeDialog } from '../../ui/dialog-store';
import { ReadFailure } from '../ReadFailure';
import { useReading } from '../use-reading';
import { callSkills } from './calls';

interface Props {
  skill: Skill;
  ref: Ref<HTMLElement>;
  onBack: () => void;
}

/** Shows one skill for as long as it is mounted. */
export function SkillReader({ skill, ref, onBack }: Props): ReactNode {
  const { name, description, isOn, command, folder } = skill;
  const titleId = useId();
  const { value: text, failure, refresh } = useReading(() => callSkills('skills.read', name));
  return (
    <section ref={ref} className="skill-reader page-section" aria-labelledby={titleId} tabIndex={0}>
      <button type="button" className="text-button skill-back" onClick={onBack}>
        <ArrowLeft size={14} /> All skills
      </button>
      <div className="page-bar">
        <h3 id={titleId}>{name}</h3>
        <button
          type="button"
          className="button primary"
          disabled={!command}
          onClick={() => command && putInChat(command)}
        >
          Use in a chat
        </button>
      </div>
      <p dir="auto">{description}</p>
      {!command && (
        <p className="warning">
          {isOn
            ? 'This skill has no / command, because its name is taken or has no Latin letters. Ask for it by name in a chat.'
            : 'This skill is off. Switch it on to use it.'}
        </p>
      )}
      {folder && <p className="quiet skill-folder">{folder}</p>}
      {failure && <ReadFailure failure={failure} onRetry={refresh} />}
      {!failure && text === undefined && <p className="quiet">Reading the skill…</p>}
      {text !== undefined && (
        <div
          className="skill-text"
          onClickCapture={leaveForFile}
          onKeyDownCapture={(event) => event.key === 'Enter' && leaveForFile(event)}
        >
          <FolderContext value={folder}>
            <Markdown text={text} />
          </FolderContext>
        </div>
      )}
    </section>
  );
}

/** A link to one of the skill's files opens it in the File tab, which the dialog would cover. */
function leaveForFile({ target }: SyntheticEvent): void {
  if (target instanceof Element && target.closest('.path-link')) setTimeout(closeDialog);
}

/** The draft becomes what is asked of the skill. */
function putInChat(command: string): void {
  const { id, can, folder } = focusedChat().getState();
  const chatId = can.send ? id : newChat(folder);
  const { text } = draftOf(chatId);
  if (text.split(/\s/, 1)[0] !== command) editDraft(chatId, { text: `${command} ${text}` });
  closeDialog();
  // The dialog first gives the focus back to where it was.
  requestAnimationFrame(() => setTimeout(() => runCommand('focus-composer')));
}
