import './FileTab.css';
import { FileText } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { centred, DrawBoundary } from '../ui/DrawBoundary';
import { FileMessage } from './FileMessage';
import { useOpenedFile } from './open-file';

const FileViewer = lazy(() => import('./FileViewer'));

export function FileTab(): ReactNode {
  const opened = useOpenedFile();
  if (!opened) {
    return (
      <FileMessage icon={FileText} title="No file is open">
        Choose a path in a reply, a step or a diff to read it here.
      </FileMessage>
    );
  }
  return (
    <DrawBoundary name="This file" resetKey={opened} frame={centred}>
      <Suspense>
        <FileViewer key={`${opened.folder}\0${opened.path}`} opened={opened} />
      </Suspense>
    </DrawBoundary>
  );
}
