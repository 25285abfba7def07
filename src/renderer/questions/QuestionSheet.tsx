import './QuestionSheet.css';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import type { Question, QuestionField } from '#shared/chat';
import { useChat, useChatStore } from '../chat/chat-store';
import { VisibleText } from '../output/VisibleText';
import { TEXT_ANSWER, useAnswerKeys, useFocusReturn } from '../permissions/answer-keys';
import { useHoldsKeys } from '../permissions/key-holder';
import { SheetFrame } from '../permissions/SheetFrame';
import { useSetting } from '../shell/window-store';
import { FailureCard } from '../ui/FailureCard';
import { hasCommandKey, isComposing } from '../ui/keys';
import { useUnsentAnswersInComposer } from './answer-drafts';
import { answersOf, asksForSecret, EMPTY_ENTRY, firstMissing, isOneChoice, withChoice, withText } from './answers';
import { FieldInputs } from './FieldInputs';
import { useReply } from './use-reply';

/** The oldest question that waits. */
export function QuestionSheet(): ReactNode {
  const chatId = useChat(({ id }) => id);
  const [question, ...behind] = useChat(({ questions }) => questions);
  useUnsentAnswersInComposer();
  return question && <Sheet key={`${chatId} ${question.id}`} question={question} behind={behind.length} />;
}

function Sheet({ question, behind }: { question: Question; behind: number }): ReactNode {
  const { message, fields } = question;
  const chat = useChatStore();
  const sendKey = useSetting('sendKey');
  const sheet = useRef<HTMLDivElement>(null);
  const describedBy = useId();
  const { entries, isSent, failure, edit, send } = useReply(question);
  const [holdsKeys, claimKeys] = useHoldsKeys('question');
  /** The index of the field that digits go to. */
  const [current, setCurrent] = useState(0);
  const isSecret = asksForSecret(question);
  const answersAtOnce = isOneChoice(fields);
  const answers = answersOf(fields, entries);
  const missing = firstMissing(fields, entries);

  const controls = (index: number, selector = 'button, input, textarea'): HTMLElement[] => [
    ...(sheet.current?.querySelectorAll('fieldset')[index]?.querySelectorAll<HTMLElement>(selector) ?? []),
  ];
  const numbered = fields[current]?.choices.length ? fields[current] : undefined;
  const onDigit = (field: QuestionField, digit: number): void => {
    const control = controls(current)[digit - 1];
    control?.focus();
    if (digit > field.choices.length) return;
    control?.click();
    if (!field.takesMany) controls(current + 1)[0]?.focus();
  };
  useAnswerKeys({
    sheet,
    holdsKeys,
    onDigit: numbered && ((digit) => onDigit(numbered, digit)),
    textField: () => controls(current, TEXT_ANSWER)[0] ?? sheet.current?.querySelector<HTMLElement>(TEXT_ANSWER),
    firstFocus: () => (numbered ? null : controls(current)[0]),
  });
  // The rest of a password that is being typed, or the start of the next, must not land in the composer.
  useFocusReturn(sheet, () => (isSent || !isSecret) && !chat.getState().questions.some(asksForSecret));

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, shiftKey, repeat, nativeEvent } = event;
    if (isComposing(nativeEvent) || !(target instanceof Element)) return;
    if (key === 'Escape' && (repeat || target.matches(TEXT_ANSWER))) {
      // It leaves the text field. Only a second press stops the turn.
      event.preventDefault();
      sheet.current?.focus();
    }
    const breaksLine = target.matches('textarea') && (shiftKey || (sendKey !== 'enter' && !hasCommandKey(nativeEvent)));
    if (key !== 'Enter' || breaksLine || target.matches('button')) return;
    event.preventDefault();
    if (missing >= 0) controls(missing)[0]?.focus();
    else if (!repeat && Object.keys(answers).length > 0) send(answers);
  };

  return (
    <SheetFrame
      ref={sheet}
      className="permission question"
      aria-label="Question"
      aria-describedby={describedBy}
      holdsKeys={holdsKeys}
      onFocus={claimKeys}
      onKeyDown={onKeyDown}
      asks={isSecret ? 'asks for a secret' : 'has a question'}
      subagent={question.subagent}
      behind={behind}
    >
      <p className="question-message" id={describedBy} tabIndex={0}>
        {/* A request for a password may quote the command that it is for. */}
        {isSecret ? <VisibleText text={message} /> : message}
      </p>
      <div className="permission-body question-fields">
        {fields.map((field, index) => {
          const entry = entries[index] ?? EMPTY_ENTRY;
          return (
            <FieldInputs
              key={index}
              field={field}
              entry={entry}
              answersAtOnce={answersAtOnce}
              isNumbered={index === current}
              marksOptional={fields.length > 1}
              onChoose={(id) =>
                answersAtOnce ? send({ [field.name]: [id] }) : edit(index, withChoice(field, entry, id))
              }
              onType={(text) => edit(index, withText(field, entry, text))}
              onFocus={() => setCurrent(index)}
            />
          );
        })}
      </div>
      {failure && <FailureCard failure={failure} />}
      <div className="actions">
        {(!answersAtOnce || fields[0]?.takesText) && (
          <button type="button" className="button primary" disabled={missing >= 0} onClick={() => send(answers)}>
            Answer
          </button>
        )}
        <button type="button" className="button" onClick={() => send(null)}>
          Skip
        </button>
        <p className="permission-hint grow">{hintFor(question)}</p>
      </div>
    </SheetFrame>
  );
}

function hintFor(question: Question): string {
  if (asksForSecret(question)) return 'It goes to Hermes, and Petasos keeps no copy.';
  return question.fields.some(({ takesMany }) => takesMany) ? 'Tick all that apply.' : '';
}
