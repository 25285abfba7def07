import './Inspector.css';
import { Activity, type ReactNode } from 'react';
import { useSideTab } from '../shell/side-tab';
import { InspectorSections } from './InspectorSections';

/** Behind another tab it keeps its state, and neither follows the chat nor asks the host. */
export function Inspector(): ReactNode {
  return (
    <div className="inspector" tabIndex={0}>
      <Activity mode={useSideTab() === 'inspector' ? 'visible' : 'hidden'}>
        <InspectorSections />
      </Activity>
    </div>
  );
}
