import type { ReactNode } from 'react';

export default function MemoryPage(): ReactNode {
  throw new Error('Not built yet.');
}
