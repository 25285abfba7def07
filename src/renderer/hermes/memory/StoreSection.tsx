import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { type MemoryEntry, type MemoryStore, sizeOfEntries, type StoreName, withChange } from '#shared/memory';
import { FailureCard } from '../../ui/FailureCard';
import { IconButton } from '../../ui/IconButton';
import { callMemory } from './calls';
import { EditForm } from './EditForm';
import { Room } from './Room';
import { dropEdit, type Edit, keepEdit, useUnsaved } from './unsaved';
import { useChange } from './use-change';

const WORDS = {
  memory: {
    title: 'Hermes’s notes',
    empty: 'No notes yet. Hermes keeps what it learns about your projects and tools here.',
    setting: 'memory.memory_enabled',
  },
  user: {
    title: 'About you',
    empty: 'Nothing yet. Hermes keeps who you are and how you like to work here.',
    setting: 'memory.user_profile_enabled',
  },
};

interface Props {
  name: StoreName;
  store: MemoryStore;
  refresh: () => Promise<void>;
}

export function StoreSection({ name, store, refresh }: Props): ReactNode {
  const titleId = useId();
  const addButton = useRef<HTMLButtonElement>(null);
  const undoButton = useRef<HTMLButtonElement>(null);
  const fields = useRef(new Map<string | null, HTMLTextAreaElement | null>());
  const editButtons = useRef(new Map<string | null, HTMLButtonElement | null>());
  const [removed, setRemoved] = useState<string | null>(null);
  const change = useChange(refresh);
  const edits = useUnsaved((unsaved) => unsaved.edits).filter(({ place }) => place === name);
  const texts = store.entries.map(({ text }) => text);
  const editOf = (old: string | null): Edit | undefined => edits.find((edit) => edit.old === old);

  const begin = (old: string | null): void => {
    flushSync(() => keepEdit(editOf(old) ?? { place: name, old, text: old?.trim() ?? '' }));
    const field = fields.current.get(old);
    field?.focus();
    field?.setSelectionRange(field.value.length, field.value.length);
  };
  const remove = (old: string): void =>
    change.make(
      () => callMemory('memory.changeEntry', { store: name, old, text: null }),
      () => {
        flushSync(() => setRemoved(old));
        undoButton.current?.focus();
      },
    );
  const putBack = (text: string): void =>
    change.make(
      () => callMemory('memory.changeEntry', { store: name, old: null, text: text.trim() }),
      () => {
        addButton.current?.focus();
        setRemoved(null);
      },
    );
  const editor = (edit: Edit): ReactNode => (
    <li key={edit.old ?? ''}>
      <EntryEditor
        {...{ name, store, refresh, edit }}
        fieldRef={(field) => void fields.current.set(edit.old, field)}
        onEnd={(text) => {
          flushSync(() => dropEdit(edit));
          (editButtons.current.get(text) ?? addButton.current)?.focus();
        }}
      />
    </li>
  );
  // One flat list, so that an editor keeps its state when Hermes has taken its entry away.
  const rows = [
    ...store.entries.map((entry) => {
      const edit = editOf(entry.text);
      return edit ? (
        editor(edit)
      ) : (
        <EntryRow
          key={entry.text}
          entry={entry}
          editRef={(button) => void editButtons.current.set(entry.text, button)}
          onEdit={() => begin(entry.text)}
          onRemove={() => remove(entry.text)}
        />
      );
    }),
    ...edits.filter(({ old }) => old === null || !texts.includes(old)).map(editor),
  ];

  return (
    <section className="page-section" aria-labelledby={titleId}>
      <div className="page-bar memory-bar">
        <h3 id={titleId}>{WORDS[name].title}</h3>
        <Room used={sizeOfEntries(texts)} limit={store.limit} />
        <button ref={addButton} type="button" className="button" onClick={() => begin(null)}>
          <Plus size={14} /> Add entry
        </button>
      </div>
      {!store.isOn && (
        <p className="warning">
          This is switched off, so no chat gets these entries. To switch it on, set <code>{WORDS[name].setting}</code>{' '}
          to true in config.yaml.
        </p>
      )}
      {rows.length > 0 ? (
        <ul className="page-list" aria-busy={change.isBusy}>
          {rows}
        </ul>
      ) : (
        <p className="page-empty">{WORDS[name].empty}</p>
      )}
      {change.failure && <FailureCard failure={change.failure} />}
      {removed !== null && (
        <p className="memory-removed quiet" role="status">
          <span className="clipped">Removed “{removed}”</span>
          <button ref={undoButton} type="button" className="link-button" onClick={() => putBack(removed)}>
            Undo
          </button>
        </p>
      )}
    </section>
  );
}

function EntryRow({
  entry,
  editRef,
  onEdit,
  onRemove,
}: {
  entry: MemoryEntry;
  editRef: (button: HTMLButtonElement | null) => void;
  onEdit: () => void;
  onRemove: () => void;
}): ReactNode {
  const textId = useId();
  return (
    <li className="memory-entry">
      <div className="grow">
        <p id={textId} dir="auto">
          {entry.text}
        </p>
        {entry.whyBlocked && <p className="warning">Hermes keeps this entry out of chats. {entry.whyBlocked}</p>}
      </div>
      <IconButton ref={editRef} label="Edit" icon={Pencil} aria-describedby={textId} onClick={onEdit} />
      <IconButton label="Remove" icon={Trash2} aria-describedby={textId} onClick={onRemove} />
    </li>
  );
}

interface EditorProps extends Props {
  edit: Edit;
  fieldRef: (field: HTMLTextAreaElement | null) => void;
  /** Is given the text of the entry that takes the editor's place, if one does. */
  onEnd: (text: string | null) => void;
}

function EntryEditor({ name, store, refresh, edit, fieldRef, onEnd }: EditorProps): ReactNode {
  const change = useChange(refresh);
  const texts = store.entries.map(({ text }) => text);
  const isGone = edit.old !== null && !texts.includes(edit.old);
  const wanted = { store: name, old: isGone ? null : edit.old, text: edit.text.trim() };
  const left = store.limit - sizeOfEntries(withChange(texts, wanted));
  return (
    <EditForm
      label={edit.old === null ? 'New entry' : 'Entry'}
      text={edit.text}
      fieldRef={fieldRef}
      action={isGone ? 'Save as a new entry' : 'Save'}
      change={change}
      note={
        <span data-over={left < 0}>
          {Math.abs(left).toLocaleString('en')} {left < 0 ? 'over the limit' : 'left'}
        </span>
      }
      onType={(text) => keepEdit({ ...edit, text })}
      onSave={() =>
        change.make(
          () => callMemory('memory.changeEntry', wanted),
          () => onEnd(edit.old === null ? null : wanted.text),
        )
      }
      onDiscard={() => onEnd(edit.old)}
    >
      {isGone && !change.failure && !change.isBusy && (
        <p className="warning">The entry that you began with has been changed or removed since.</p>
      )}
    </EditForm>
  );
}
