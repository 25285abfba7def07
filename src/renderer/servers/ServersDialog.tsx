import './ServersDialog.css';
import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { blankServer, type Server } from '#shared/ipc/servers';
import { formatMoment } from '../ui/clock';
import { Dialog } from '../ui/Dialog';
import { closeDialog } from '../ui/dialog-store';
import { FailureCard } from '../ui/FailureCard';
import { FormDialog } from '../ui/FormDialog';
import { IconButton } from '../ui/IconButton';
import { attempt } from '../ui/toast-store';
import { useAnswer } from '../ui/use-answer';
import { callLink, callServers, useLink } from './link-store';
import { ServerForm } from './ServerForm';

export default function ServersDialog(): ReactNode {
  const [step, setStep] = useState<{ edit: Server } | { remove: Server } | null>(null);
  const [lastEdited, setLastEdited] = useState<string | null>(null);
  const {
    value: servers,
    failure,
    retry,
    isStale,
  } = useAnswer(String(step === null), () => callServers('servers.list', undefined));
  const isRemote = useLink(({ status }) => status !== null);
  const back = (): void => setStep(null);
  const edit = (server: Server): void => {
    setLastEdited(server.id);
    setStep({ edit: server });
  };
  // The list comes after the dialog has opened, so it takes the focus itself, for Enter to open a server.
  const focused = isStale ? undefined : (servers?.find(({ id }) => id === lastEdited) ?? servers?.[0]);
  if (step && 'edit' in step) return <ServerForm saved={step.edit} onClose={back} />;
  if (step) {
    return (
      <FormDialog
        title={`Remove ${step.remove.name}?`}
        action="Remove"
        onSubmit={() => callServers('servers.remove', step.remove.id)}
        onClose={back}
      >
        <p>
          Its chats stay on the server. All that Petasos keeps for it here is erased: drafts, unsent messages, images,
          interrupted replies, and any saved password that no other server uses.
        </p>
      </FormDialog>
    );
  }
  return (
    <Dialog title="Servers">
      {failure && (
        <FailureCard heading="Couldn't load your servers" failure={failure}>
          <button type="button" className="button" onClick={retry}>
            Retry
          </button>
        </FailureCard>
      )}
      {servers?.length === 0 && (
        <p className="quiet">Add any machine that you can ssh to and that has Hermes. Nothing is installed on it.</p>
      )}
      <ul className="plain-list">
        {servers?.map((server) => (
          <li key={server.id}>
            <div className="server-row grow">
              <button
                type="button"
                className="clipped"
                ref={server === focused ? takeFocus : undefined}
                aria-label={`Open ${server.name}`}
                onClick={() => attempt(callServers('servers.open', server.id).then(closeDialog))}
              >
                {server.name}
              </button>
              <span className="clipped grow quiet">
                {server.prefix || (server.destination !== server.name && server.destination)}
              </span>
              <span className="link-button" aria-hidden>
                Open
              </span>
            </div>
            <IconButton label={`Edit ${server.name}`} icon={Pencil} onClick={() => edit(server)} />
            <IconButton label={`Remove ${server.name}`} icon={Trash2} onClick={() => setStep({ remove: server })} />
          </li>
        ))}
      </ul>
      <div className="actions">
        <button type="button" className="button primary" onClick={() => edit(blankServer(crypto.randomUUID(), ''))}>
          Add a server
        </button>
      </div>
      {isRemote && <RunningAgents />}
    </Dialog>
  );
}

function takeFocus(button: HTMLElement | null): void {
  button?.focus();
}

function RunningAgents(): ReactNode {
  const { value: agents, failure, retry } = useAnswer('', () => callLink('link.agents', undefined));
  return (
    <section className="form" aria-label="Agents running on this server">
      <h3 className="label">Agents running on this server</h3>
      {failure && <FailureCard failure={failure} />}
      {agents?.length === 0 && <p className="quiet">None.</p>}
      <ul className="plain-list">
        {agents?.map(({ id, title, working, startedAt }) => (
          <li key={id}>
            <span className="clipped grow">{title}</span>
            <span className="quiet">
              {working ? 'Working' : 'Idle'} since {formatMoment(startedAt)}
            </span>
            <button type="button" className="button" onClick={() => attempt(callLink('link.endAgent', id).then(retry))}>
              End
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
