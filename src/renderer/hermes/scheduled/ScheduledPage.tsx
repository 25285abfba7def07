import type { ReactNode } from 'react';

export default function ScheduledPage(): ReactNode {
  throw new Error('Not built yet.');
}
