/** The words of a query, each of which a match must have. */
export function searchTerms(query: string): string[] {
  return query
    .replaceAll('\0', ' ')
    .split(/\s+/)
    .filter((term) => term !== '');
}
