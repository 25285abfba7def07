import type { PermissionOption } from '#shared/chat';

export interface NumberedOption extends PermissionOption {
  /** Absent once the digits have run out. */
  digit?: number;
}

/**
 * The options in the order that they are shown. 1 allows once and 2 denies once, whatever order the agent gave. Where
 * it offers no such option, that digit does nothing. The rest count from 3, the lasting ones last.
 */
export function numberOptions(options: PermissionOption[]): NumberedOption[] {
  const fixed = [true, false].map((wanted) => options.find(({ allows, lasting }) => allows === wanted && !lasting));
  const rest = options.filter((option) => !fixed.includes(option));
  return [...fixed, ...rest.toSorted((one, other) => Number(one.lasting) - Number(other.lasting))].flatMap(
    (option, index) => (option ? [{ ...option, ...(index < 9 && { digit: index + 1 }) }] : []),
  );
}
