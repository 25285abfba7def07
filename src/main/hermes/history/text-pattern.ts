/** A GLOB that finds the text anywhere, in either case. SQLite's LIKE folds only ASCII. */
export function containing(text: string): string {
  const classes = Array.from(text, (letter) => {
    const forms = new Set(
      [letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => Array.from(form).length === 1),
    );
    return forms.size > 1 || '*?['.includes(letter) ? `[${[...forms].join('')}]` : letter;
  });
  return `*${classes.join('')}*`;
}
