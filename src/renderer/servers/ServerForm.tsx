import { type ReactNode, useState } from 'react';
import { type Failure, toFailure } from '#shared/failure';
import { type Server, type ServerPushes, TEST_STAGES, type TestStage } from '#shared/ipc/servers';
import { subscriber } from '../bridge';
import { FailureCard } from '../ui/FailureCard';
import { FormDialog } from '../ui/FormDialog';
import { useAnswer } from '../ui/use-answer';
import { callServers } from './link-store';
import { ServerBanner } from './LinkBanner';

const STAGE_NAMES: Record<TestStage, string> = {
  reach: 'Reach',
  'host-key': 'Host key',
  login: 'Login',
  hermes: 'Hermes',
  acp: 'ACP',
  database: 'Database',
  model: 'Model',
};

export function ServerForm({ saved, onClose }: { saved: Server; onClose: () => void }): ReactNode {
  const [server, setServer] = useState(saved);
  const { value: aliases = [] } = useAnswer('', () => callServers('servers.aliases', undefined));
  const named = { ...server, name: server.name.trim() || server.destination || server.prefix };
  const field = (name: Exclude<keyof Server, 'relay'>, label: string, placeholder: string): ReactNode => (
    <label className="field">
      {label}
      <input
        className="input"
        spellCheck={false}
        placeholder={placeholder}
        list={name === 'destination' ? 'aliases' : undefined}
        required={name === 'destination' && server.prefix.trim() === ''}
        pattern={name === 'profile' ? '[a-z0-9][a-z0-9_\\-]*' : undefined}
        value={server[name]}
        onChange={({ target }) => setServer({ ...server, [name]: target.value })}
      />
    </label>
  );
  return (
    <FormDialog
      title={saved.name === '' ? 'Add a server' : `Edit ${saved.name}`}
      action="Save"
      onSubmit={() => callServers('servers.save', named)}
      onClose={onClose}
    >
      {field('destination', 'SSH destination', 'An alias, or user@host')}
      <datalist id="aliases">
        {aliases.map((alias) => (
          <option key={alias} value={alias} />
        ))}
      </datalist>
      {field('name', 'Name', 'The destination')}
      {field('folder', 'Default folder', '~')}
      <details open={[saved.prefix, saved.command, saved.home, saved.profile].some(Boolean)}>
        <summary>More</summary>
        <div className="form">
          {field('prefix', 'Command prefix, instead of the destination', 'ssh myhost, docker exec -i NAME, wsl')}
          {field('command', 'Hermes command', 'Found automatically')}
          {field('home', 'Hermes home', '~/.hermes')}
          {field('profile', 'Profile', "Hermes's active profile")}
          <label className="check">
            <input
              type="checkbox"
              checked={server.relay}
              onChange={({ target }) => setServer({ ...server, relay: target.checked })}
            />
            Keep a turn running when the link drops
          </label>
        </div>
      </details>
      <ConnectionTest server={named} />
    </FormDialog>
  );
}

function ConnectionTest({ server }: { server: Server }): ReactNode {
  const [passed, setPassed] = useState(0);
  const [result, setResult] = useState<'untested' | 'testing' | Failure | null>('untested');
  const test = async (): Promise<void> => {
    setPassed(0);
    setResult('testing');
    const stop = subscriber<ServerPushes>()('servers.passed', (stage) => setPassed(TEST_STAGES.indexOf(stage) + 1));
    setResult(await callServers('servers.test', server).catch(toFailure));
    stop();
  };
  const stateOf = (index: number): [tone: string, word: string] =>
    index < passed
      ? ['good', 'passed']
      : index > passed
        ? ['', 'not tried']
        : result === 'testing'
          ? ['warn', 'testing']
          : ['bad', 'failed'];
  return (
    <>
      <div className="actions">
        <button
          type="button"
          className="button"
          disabled={result === 'testing' || server.name === ''}
          onClick={() => void test()}
        >
          Test connection
        </button>
        <span role="status">{result === null && 'Everything works.'}</span>
      </div>
      {result !== 'untested' && (
        <div className="actions">
          {TEST_STAGES.map((stage, index) => (
            <span key={stage} className="pill">
              <span
                className="dot"
                role="img"
                aria-label={`${STAGE_NAMES[stage]} ${stateOf(index)[1]}`}
                data-tone={stateOf(index)[0]}
              />{' '}
              {STAGE_NAMES[stage]}
            </span>
          ))}
        </div>
      )}
      <ServerBanner />
      {typeof result === 'object' && result && <FailureCard failure={result} />}
    </>
  );
}
