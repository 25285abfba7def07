import './ui/tokens.css';
import './ui/base.css';
import { createRoot } from 'react-dom/client';
import { toFailure } from '#shared/failure';
import { mirrorChat } from './chat/chat-store';
import { App } from './shell/App';
import { mirrorWindow } from './shell/window-store';
import { FailureCard } from './ui/FailureCard';

const root = createRoot(document.getElementById('root') ?? document.body);

Promise.all([mirrorWindow(), mirrorChat()]).then(
  () => root.render(<App />),
  (error: unknown) =>
    root.render(
      <main className="centred">
        <FailureCard failure={toFailure(error)} />
      </main>,
    ),
);
