import { sql, type Sql } from './sql';

/** Whether the words stand anywhere in the text, in either case. LIKE is far faster than GLOB, but folds only ASCII. */
export function contains(text: Sql, words: string): Sql {
  if (/^\p{ASCII}*$/u.test(words)) return sql`${text} LIKE ${`%${words.replace(/[%_!]/g, '!$&')}%`} ESCAPE '!'`;
  const classes = Array.from(words, (letter) => {
    const forms = new Set(
      [letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => Array.from(form).length === 1),
    );
    return forms.size > 1 || '*?['.includes(letter) ? `[${[...forms].join('')}]` : letter;
  });
  return sql`${text} GLOB ${`*${classes.join('')}*`}`;
}
