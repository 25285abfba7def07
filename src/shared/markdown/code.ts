/** A run of backticks longer than any in the text, so that the text cannot close it. */
function fenceFor(text: string, least: number): string {
  const longest = text.match(/`+/g)?.reduce((most, run) => Math.max(most, run.length), 0) ?? 0;
  return '`'.repeat(Math.max(least, longest + 1));
}

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return fence + pad + text.replace(/[\r\n]/g, ' ') + pad + fence;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
