import type { ReactNode } from 'react';
import { useChat } from '../chat/chat-store';
import { ChangedFiles } from './ChangedFiles';
import { BackgroundWork, Outline, Plan, SelectedCalls } from './ChatSections';
import { ExtensionSection } from './ExtensionSection';
import { McpServers, ProjectFacts, SessionFacts } from './SessionSections';
import { UsageSection } from './UsageSection';
import { useFigures } from './use-figures';

/** What goes on now comes first, and what seldom changes last. */
export function InspectorSections(): ReactNode {
  const chatId = useChat(({ id }) => id);
  const stored = useFigures();
  return (
    <>
      <SelectedCalls />
      <Plan />
      <BackgroundWork />
      <UsageSection key={chatId} stored={stored} />
      <ChangedFiles key={`files ${chatId}`} />
      <SessionFacts figures={stored.figures} />
      <ProjectFacts />
      <McpServers />
      <ExtensionSection />
      <Outline />
    </>
  );
}
