import { join } from 'node:path';

/** Markup and Markdown that every tool is given or returns, and that a page must show as it is. */
export const HOSTILE = '<img src=x onerror="document.title=1"> **bold** [link](javascript:void(0))';

export const PICTURE = join(import.meta.dirname, '../../fixtures/images/half.png');
