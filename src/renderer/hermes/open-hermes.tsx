import { openDialog } from '../ui/dialog-store';
import { late } from '../ui/late';
import type { HermesPage } from './pages';

export type { HermesPage };

const HermesDialog = late(() => import('./HermesDialog'));

export function openHermes(page: HermesPage): void {
  openDialog(<HermesDialog first={page} />);
}
