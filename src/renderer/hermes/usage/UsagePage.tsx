import type { ReactNode } from 'react';

export default function UsagePage(): ReactNode {
  throw new Error('Not built yet.');
}
