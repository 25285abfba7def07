import './Inspector.css';
import type { ReactNode } from 'react';
import { PaneHead } from '../shell/PaneHead';
import { ChangedFiles, Outline, Plan, SelectedCalls } from './ChatSections';
import { ExtensionSection } from './ExtensionSection';
import { ContextMeter, McpServers, SessionFigures } from './SessionSections';

export function Inspector(): ReactNode {
  return (
    <aside className="side-pane" aria-label="Inspector">
      <PaneHead>
        <h2 className="grow">Inspector</h2>
      </PaneHead>
      <div className="inspector" tabIndex={0}>
        <SelectedCalls />
        <ContextMeter />
        <SessionFigures />
        <Plan />
        <ChangedFiles />
        <McpServers />
        <ExtensionSection />
        <Outline />
      </div>
    </aside>
  );
}
