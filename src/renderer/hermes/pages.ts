export type HermesPage = 'memory' | 'skills' | 'scheduled' | 'usage';
