import type { ReactNode } from 'react';

export default function SkillsPage(): ReactNode {
  throw new Error('Not built yet.');
}
