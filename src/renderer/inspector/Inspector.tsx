import './Inspector.css';
import type { ReactNode } from 'react';
import { InspectorSections } from './InspectorSections';

export function Inspector(): ReactNode {
  return (
    <div className="inspector" tabIndex={0}>
      <InspectorSections />
    </div>
  );
}
