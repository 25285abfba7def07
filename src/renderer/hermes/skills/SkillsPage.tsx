import './SkillsPage.css';
import { Switch } from '@base-ui/react/switch';
import { RefreshCw } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Failure } from '#shared/failure';
import { matchOf } from '#shared/fuzzy';
import type { Skill } from '#shared/ipc/skills';
import { FailureCard } from '../../ui/FailureCard';
import { IconButton } from '../../ui/IconButton';
import { isComposing } from '../../ui/keys';
import { Marked } from '../../ui/Marked';
import { ReadFailure } from '../ReadFailure';
import { reportRefusal } from '../refusal';
import { useReading } from '../use-reading';
import { callSkills } from './calls';
import { searchSkills } from './search';
import { SkillReader } from './SkillReader';

const list = (): Promise<Skill[]> => callSkills('skills.list', undefined);

export default function SkillsPage(): ReactNode {
  const { value: skills, failure, refresh, show } = useReading(list);
  const [query, setQuery] = useState('');
  const [chosenName, setChosenName] = useState<string | null>(null);
  // Where the list and the skill do not fit side by side, this says which is shown.
  const [isReading, setIsReading] = useState(false);
  // Switches that are on their way to Hermes, oldest first. They are drawn at once.
  const [pending, setPending] = useState<Pick<Skill, 'name' | 'isOn'>[]>([]);
  const [refusal, setRefusal] = useState<Failure | null>(null);
  const chosenButton = useRef<HTMLButtonElement>(null);
  const reader = useRef<HTMLElement>(null);
  const found = searchSkills(skills ?? [], query);
  const chosen = found.find(({ name }) => name === chosenName) ?? found[0];

  const flip = async (wanted: Pick<Skill, 'name' | 'isOn'>): Promise<void> => {
    setRefusal(null);
    setChosenName(wanted.name);
    setPending((others) => [...others, wanted]);
    await callSkills('skills.switch', wanted).then(show, (error: unknown) => setRefusal(reportRefusal(error)));
    setPending((others) => others.filter((other) => other !== wanted));
  };
  const open = (name: string): void => {
    flushSync(() => {
      setChosenName(name);
      setIsReading(true);
    });
    reader.current?.focus();
  };
  const goToRow = (skill: Skill | undefined): void => {
    flushSync(() => {
      if (skill) setChosenName(skill.name);
      setIsReading(false);
    });
    chosenButton.current?.focus();
  };
  const onListKey = (event: KeyboardEvent): void => {
    const at = chosen ? found.indexOf(chosen) : 0;
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: found.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    goToRow(found[to]);
  };
  const onSearchKey = (event: KeyboardEvent): void => {
    if (!chosen || isComposing(event.nativeEvent) || !['ArrowDown', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') open(chosen.name);
    else goToRow(chosen);
  };

  return (
    <div className="skills">
      <div className="page-bar">
        <input
          type="search"
          className="input"
          aria-label="Search skills"
          placeholder="Search skills"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setChosenName(null);
            setIsReading(false);
          }}
          onKeyDown={onSearchKey}
        />
        <span className="quiet figure" role="status">
          {skills &&
            (query
              ? `${found.length} of ${skills.length} found`
              : `${skills.filter(({ isOn }) => isOn).length} of ${skills.length} on`)}
        </span>
        <IconButton label="Refresh" icon={RefreshCw} onClick={() => void refresh()} />
      </div>
      {failure && <ReadFailure failure={failure} onRetry={refresh} />}
      {refusal && <FailureCard failure={refusal} />}
      {!chosen && !failure && <p className="page-empty">{whyNone(skills, query)}</p>}
      {chosen && (
        <div className="skills-body" data-reading={isReading}>
          <ul className="page-list skill-list" aria-label="Skills" aria-busy={pending.length > 0} onKeyDown={onListKey}>
            {found.map((skill) => {
              const { name, description, category } = skill;
              const isOn = (pending.findLast((wanted) => wanted.name === name) ?? skill).isOn;
              // Tab passes the list in two stops, and the arrow keys move within it.
              const tabIndex = skill === chosen ? 0 : -1;
              return (
                <li key={name} data-chosen={skill === chosen}>
                  <button
                    ref={skill === chosen ? chosenButton : undefined}
                    type="button"
                    className="grow"
                    tabIndex={tabIndex}
                    aria-current={skill === chosen}
                    onClick={() => open(name)}
                  >
                    <span className="clipped">
                      <strong>
                        <Marked text={name} marks={matchOf(query.trim(), name)?.marks} />
                      </strong>{' '}
                      <span className="quiet">{category}</span>
                    </span>
                    <span className="clipped quiet">{description}</span>
                  </button>
                  <Switch.Root
                    className="skill-switch"
                    aria-label={name}
                    tabIndex={tabIndex}
                    checked={isOn}
                    onCheckedChange={(checked) => void flip({ name, isOn: checked })}
                  />
                </li>
              );
            })}
          </ul>
          <SkillReader key={chosen.name} ref={reader} skill={chosen} onBack={() => goToRow(chosen)} />
        </div>
      )}
    </div>
  );
}

function whyNone(skills: Skill[] | undefined, query: string): string {
  if (!skills) return 'Looking for skills…';
  if (skills.length > 0) return `No skill matches “${query.trim()}”.`;
  return 'No skills are installed yet. Hermes installs its own with the first chat, and writes more as it learns.';
}
