import type { ReactNode } from 'react';
import { ChangedFiles, Outline, Plan, SelectedCalls } from './ChatSections';
import { ExtensionSection } from './ExtensionSection';
import { ContextMeter, McpServers, SessionFigures } from './SessionSections';

export function InspectorSections(): ReactNode {
  return (
    <>
      <SelectedCalls />
      <ContextMeter />
      <SessionFigures />
      <Plan />
      <ChangedFiles />
      <McpServers />
      <ExtensionSection />
      <Outline />
    </>
  );
}
