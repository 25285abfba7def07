// The page imports this file first. The main process loads its own code at the first call, and so does that meanwhile.
import { mirrorWindow } from './window-store';

export const windowMirrored = mirrorWindow();
