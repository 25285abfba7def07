import './SettingsDialog.css';
import { type ReactNode, useId } from 'react';
import { MAX_DISK_GIGABYTES } from '#shared/changes';
import type { Settings } from '#shared/settings';
import { callServers } from '../servers/link-store';
import { changeSettings, useSetting } from '../shell/window-store';
import { Dialog } from '../ui/Dialog';
import { attempt, toast } from '../ui/toast-store';
import { NewChatDefaults } from './NewChatDefaults';
import { VoicePreferences } from './VoicePreferences';

type NameOf<Value> = { [Name in keyof Settings]: Settings[Name] extends Value ? Name : never }[keyof Settings];

const FONT_SIZES = Array.from({ length: 10 }, (_, step) => 85 + step * 5);

const ABOUT_SNAPSHOTS = `Snapshots are private copies of the folder’s files before and after each turn, kept outside the project on the machine that has it, and bounded at ${MAX_DISK_GIGABYTES} GB for each machine.`;

export default function SettingsDialog(): ReactNode {
  const hermesCommand = useSetting('hermesCommand');
  return (
    <Dialog title="Settings">
      <fieldset className="settings">
        <legend className="label">Display</legend>
        <Choice
          name="theme"
          label="Theme"
          options={[
            ['system', 'As the system'],
            ['light', 'Light'],
            ['dark', 'Dark'],
          ]}
        />
        <Choice
          name="toolCalls"
          label="Tool calls"
          options={[
            ['line', 'One line each, folded when done'],
            ['card', 'Full card'],
            ['chip', 'Compact chip'],
            ['hidden', 'Hidden'],
          ]}
        />
        <Choice
          name="reasoning"
          label="Reasoning"
          options={[
            ['disclosure', 'Disclosure'],
            ['inline', 'Inline italic'],
            ['hidden', 'Hidden'],
          ]}
        />
        <Choice name="fontSize" label="Chat font size" options={FONT_SIZES.map((size) => [size, `${size}%`])} />
      </fieldset>
      <fieldset className="settings">
        <legend className="label">Chat</legend>
        <Choice
          name="sendKey"
          label="Send with"
          options={[
            ['enter', 'Enter'],
            ['mod-enter', 'Ctrl or Cmd + Enter'],
          ]}
        />
        <Switch name="loadToolResults" label="Load tool results in past chats" />
        <Switch name="notifyWhenDone" label="Notify when Hermes finishes" />
        <Switch name="closeToTray" label="Close to the tray" />
        <Switch name="useExtension" label="Extend Hermes: rewind, skills, subagents and more" />
        <label>
          Hermes on this computer
          <input
            className="input"
            placeholder="Found automatically"
            spellCheck={false}
            defaultValue={hermesCommand}
            onChange={({ target }) => attempt(changeSettings({ hermesCommand: target.value.trim() }))}
          />
        </label>
      </fieldset>
      <fieldset className="settings">
        <legend className="label">Review and undo</legend>
        <Switch name="takeSnapshots" label="Take snapshots of the chat’s folder" about={ABOUT_SNAPSHOTS} />
      </fieldset>
      <fieldset className="settings">
        <legend className="label">New chats</legend>
        <NewChatDefaults />
      </fieldset>
      <fieldset className="settings">
        <legend className="label">Voice</legend>
        <Switch name="readReplies" label="Read replies automatically" />
        <VoicePreferences />
      </fieldset>
      <fieldset className="settings">
        <legend className="label">Servers</legend>
        <div className="actions">
          <button
            type="button"
            className="button"
            onClick={() => attempt(callServers('servers.clearCache', undefined).then(() => toast('Cleared')))}
          >
            Clear offline cache
          </button>
          <button
            type="button"
            className="button"
            onClick={() => attempt(callServers('servers.forgetSecrets', undefined).then(() => toast('Forgotten')))}
          >
            Forget saved passwords
          </button>
        </div>
      </fieldset>
    </Dialog>
  );
}

function Choice<Name extends NameOf<string | number>>({
  name,
  label,
  options,
}: {
  name: Name;
  label: string;
  options: [Settings[Name], string][];
}): ReactNode {
  return (
    <label>
      {label}
      <select
        className="input"
        value={useSetting(name)}
        onChange={({ target }) => attempt(changeSettings({ [name]: options[target.selectedIndex]?.[0] }))}
      >
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

function Switch({ name, label, about }: { name: NameOf<boolean>; label: string; about?: string }): ReactNode {
  const aboutId = useId();
  return (
    <>
      <label>
        {label}
        <input
          type="checkbox"
          aria-describedby={about && aboutId}
          checked={useSetting(name)}
          onChange={({ target }) => attempt(changeSettings({ [name]: target.checked }))}
        />
      </label>
      {about && (
        <p id={aboutId} className="settings-about">
          {about}
        </p>
      )}
    </>
  );
}
