import type { ReactNode } from 'react';
import { FEATURE_NAMES, FEATURES, whyMissing } from '#shared/extension';
import { useChat } from '../chat/chat-store';
import { Section } from './Section';

export function ExtensionSection(): ReactNode {
  const status = useChat(({ session }) => session.extension);
  if (!status) return null;
  const features = FEATURE_NAMES.map((name) => ({ name, whyOff: whyMissing(status, name) }));
  const on = features.filter(({ whyOff }) => whyOff === null).length;
  return (
    <Section name="Extension">
      {status.type === 'off' && <p className="quiet">{status.reason}</p>}
      <details className="features" open={status.type === 'on' && on < features.length}>
        <summary>
          {on === features.length ? `All ${on} features are on` : `${on} of ${features.length} features are on`}
        </summary>
        <ul>
          {features.map(({ name, whyOff }) => (
            <li key={name}>
              <span className="dot" data-tone={whyOff === null ? 'good' : ''} />
              <span>{FEATURES[name]}</span>
              <span className="quiet">{whyOff === null ? 'on' : 'off'}</span>
              {status.type === 'on' && whyOff !== null && <p className="quiet">{whyOff}</p>}
            </li>
          ))}
        </ul>
      </details>
    </Section>
  );
}
