import { type ChangeEvent, type ReactNode, useId } from 'react';
import type { Choice, QuestionField } from '#shared/chat';
import type { Entry } from './answers';

interface Props {
  field: QuestionField;
  entry: Entry;
  /** A choice is then a button that answers the question. */
  answersAtOnce: boolean;
  /** Whether digits go to this field. */
  isNumbered: boolean;
  marksOptional: boolean;
  onChoose: (id: string) => void;
  onType: (text: string) => void;
  onFocus: () => void;
}

/** One field of a question: its choices, then its text. */
export function FieldInputs(props: Props): ReactNode {
  const { field, entry, answersAtOnce, isNumbered, marksOptional, onChoose, onType, onFocus } = props;
  const { label, choices, takesMany, takesText, isRequired } = field;
  const group = useId();
  return (
    <fieldset className="question-field" dir="auto" data-numbered={isNumbered} onFocus={onFocus}>
      {label !== '' && (
        <legend>
          {label}
          {marksOptional && !isRequired && <span className="quiet"> (optional)</span>}
        </legend>
      )}
      {choices.map((choice, index) =>
        answersAtOnce ? (
          <button key={index} type="button" className="question-choice" onClick={() => onChoose(choice.id)}>
            <Digit index={index} /> <ChoiceText choice={choice} />
          </button>
        ) : (
          <label key={index} className="question-choice">
            <Digit index={index} /> <ChoiceText choice={choice} />
            {/* By click, since a radio button that is pressed again reports no change. */}
            <input
              type={takesMany ? 'checkbox' : 'radio'}
              name={group}
              checked={entry.picked.includes(choice.id)}
              readOnly
              onClick={() => onChoose(choice.id)}
            />
          </label>
        ),
      )}
      {takesText && (
        <div className="question-text" data-unused={!takesMany && entry.picked.length > 0}>
          {choices.length > 0 && <Digit index={choices.length} />}
          <TextAnswer field={field} text={entry.text} onType={onType} />
        </div>
      )}
    </fieldset>
  );
}

function Digit({ index }: { index: number }): ReactNode {
  return index < 9 ? <kbd>{index + 1}</kbd> : <span className="question-no-digit" />;
}

function ChoiceText({ choice: { name, description } }: { choice: Choice }): ReactNode {
  return (
    <span className="grow">
      {name} {description !== '' && <small>{description}</small>}
    </span>
  );
}

function TextAnswer({ field, text, onType }: Pick<Props, 'field' | 'onType'> & { text: string }): ReactNode {
  const unlabelled = field.choices.length > 0 ? 'Something else' : field.label === '' ? 'Your answer' : undefined;
  const shared = {
    className: 'input',
    'aria-label': unlabelled ?? field.label,
    placeholder: unlabelled,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onType(target.value),
  };
  // A password is given no `value`, which React would copy into an attribute.
  return field.isMasked ? (
    <input {...shared} type="password" autoComplete="off" />
  ) : (
    <textarea {...shared} dir="auto" value={text} />
  );
}
