import { type ReactNode, useState } from 'react';
import type { LogSource } from '#shared/log';
import { callWindow } from '../shell/window-store';
import { Dialog } from '../ui/Dialog';
import { FailureCard } from '../ui/FailureCard';
import { attempt, toast } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callDiagnosis } from './config-store';
import { LogLines } from './LogLines';

const VIEWS: Record<string, LogSource[]> = {
  'Hermes and Petasos': ['hermes', 'app'],
  Hermes: ['hermes'],
  Petasos: ['app'],
  'ACP traffic': ['sent', 'received'],
};

export default function LogsDialog(): ReactNode {
  const [view, setView] = useState('Hermes and Petasos');
  const [filter, setFilter] = useState('');
  const { value: lines = [], failure, retry } = useAnswer('', () => callDiagnosis('diagnosis.log', undefined));
  const shown = lines.filter(
    ({ source, text }) => VIEWS[view]?.includes(source) && text.toLowerCase().includes(filter.toLowerCase()),
  );
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await callDiagnosis('diagnosis.report', undefined));
    toast('Copied, without keys, prompts or home paths');
  };
  return (
    <Dialog title="Logs" wide>
      <div className="actions">
        <input
          className="input grow"
          aria-label="Filter"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <select className="button" aria-label="Source" value={view} onChange={({ target }) => setView(target.value)}>
          {Object.keys(VIEWS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      {failure && <FailureCard failure={failure} />}
      <LogLines
        text={shown
          .map(({ at, source, text }) => `${new Date(at).toLocaleTimeString('en-GB')} ${source.padEnd(8)} ${text}`)
          .join('\n')}
        refresh={retry}
      />
      <div className="actions ending">
        <button type="button" className="button" onClick={retry}>
          Refresh
        </button>
        <button type="button" className="button" onClick={() => attempt(callWindow('window.showLog', undefined))}>
          Show log file
        </button>
        <button type="button" className="button primary" onClick={() => attempt(copy())}>
          Copy diagnostics
        </button>
      </div>
    </Dialog>
  );
}
