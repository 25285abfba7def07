import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callSessions, setFilter, useSessions } from './session-store';

export function ProjectMenu(): ReactNode {
  const name = useSessions(({ project }) => project?.name ?? 'All projects');
  return (
    <Menu
      trigger={
        <button className="text-button" aria-label={`Filter: ${name}`}>
          <span className="clipped">{name}</span> <ChevronDown size={12} />
        </button>
      }
    >
      <ProjectItems />
    </Menu>
  );
}

function ProjectItems(): ReactNode {
  const { project: current, automated } = useSessions();
  const { value, failure } = useAnswer('', () => callSessions('sessions.projects', undefined));
  return (
    <>
      <MenuItem chosen={!current} onChoose={() => setFilter({ project: null })}>
        All projects
      </MenuItem>
      {value?.projects.map((project) => (
        <MenuItem
          key={project.path}
          chosen={project.path === current?.path}
          hint={project.path}
          onChoose={() => setFilter({ project })}
        >
          {project.name}
        </MenuItem>
      ))}
      {(failure ? [failure.cause] : value?.problems)?.map((problem) => (
        <p key={problem} className="warning">
          {problem}
        </p>
      ))}
      <MenuSeparator />
      <MenuItem chosen={automated} onChoose={() => setFilter({ automated: !automated })}>
        Show automated runs
      </MenuItem>
      <MenuItem onChoose={() => attempt(callSessions('sessions.markAllRead', undefined))}>Mark all as read</MenuItem>
    </>
  );
}

/** Absent where Hermes has just its default profile. */
export function ProfileMenu(): ReactNode {
  const { value, retry } = useAnswer('', () => callSessions('sessions.profiles', undefined));
  if (!value || (value.all.length < 2 && value.current === 'default')) return null;
  return (
    <Menu
      onOpen={retry}
      trigger={
        <button className="text-button">
          <span className="clipped">Profile: {value.current}</span> <ChevronDown size={12} />
        </button>
      }
    >
      {value.all.map((name) => (
        <MenuItem
          key={name}
          chosen={name === value.current}
          onChoose={() => name !== value.current && attempt(callSessions('sessions.switchProfile', name))}
        >
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
