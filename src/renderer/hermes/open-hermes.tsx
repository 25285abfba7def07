export type HermesPage = 'memory' | 'skills' | 'scheduled' | 'usage';

export function openHermes(_page: HermesPage): void {
  throw new Error('Not built yet.');
}
