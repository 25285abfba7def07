// The part of a chat's machine that holds what the agent has asked the user: permission requests and questions.
import type { PermissionRequest } from '#shared/chat';
import type { ChatState, Command, Effect, Report, Step } from './machine-terms';

type Asking = Extract<
  Command | Report,
  { type: 'answered' | 'dismissed' | 'asked' | 'request-expired' | 'questioned' | 'settled' }
>;

export function reactToAsking(state: ChatState, event: Asking, now: number): Step {
  const { turn, requests } = state;
  const isStopping = turn !== null && turn.stoppingSince !== null;
  switch (event.type) {
    case 'answered': {
      const request = requests.find(({ id, expired }) => id === event.requestId && !expired);
      const option = request?.options.find(({ id }) => id === event.optionId);
      const { reason } = event;
      if (!request || !option) return [reason ? withReturned(state, `${event.requestId}-reason`, reason) : state];
      const verdict = option.allows ? 'allowed' : 'denied';
      return [
        { ...state, requests: requests.filter((other) => other !== request) },
        { type: 'answer', request, optionId: option.id, verdict, ...(!option.allows && reason && { reason }) },
      ];
    }
    case 'dismissed':
      return [withoutExpired(state)];
    case 'asked': {
      const { request } = event;
      if (isStopping && isOfTurn(request))
        return [state, { type: 'answer', request, optionId: null, verdict: 'stopped' }];
      const asked = { ...state, requests: [...withoutExpired(state).requests, request] };
      if (request.expiresAt === null) return [asked];
      return [
        asked,
        { type: 'wake', afterMs: request.expiresAt - now, input: { type: 'request-expired', requestId: request.id } },
      ];
    }
    case 'request-expired': {
      const request = requests.find(({ id, expired }) => id === event.requestId && !expired);
      return request ? expire(state, request) : [state];
    }
    case 'questioned':
      if (isStopping && isOfTurn(event.question)) return [state, { type: 'cancel-question', id: event.question.id }];
      return [{ ...state, questions: [...state.questions, event.question] }];
    case 'settled': {
      const isOther = ({ id }: { id: string }): boolean => id !== event.id;
      return [{ ...state, requests: requests.filter(isOther), questions: state.questions.filter(isOther) }];
    }
  }
}

/** The reason for a denial that came too late goes back to the composer. */
function withReturned(state: ChatState, id: string, text: string): ChatState {
  return { ...state, outbox: [...state.outbox, { message: { id, text }, state: 'returned' }] };
}

/** For a turn that the user stops. */
export function cancelAsking(state: ChatState): Step {
  const cancels = state.questions.filter(isOfTurn).map(({ id }): Effect => ({ type: 'cancel-question', id }));
  const questions = state.questions.filter((question) => !isOfTurn(question));
  return [...closeRequests({ ...state, questions }, 'stopped', isOfTurn), ...cancels];
}

/** Of a question, and of a request with no known limit, the agent says when it is over. */
export function closeAtTurnEnd(state: ChatState, verdict: 'stopped' | 'expired'): Step {
  return closeRequests(state, verdict, (request) => hasLimit(request) && isOfTurn(request));
}

/** An expired request stays on screen with dead buttons, so that the user sees what they missed. */
function expire(state: ChatState, request: PermissionRequest): Step {
  const requests = state.requests.map((other) => (other === request ? { ...request, expired: true } : other));
  return [
    { ...state, requests },
    { type: 'answer', request, optionId: null, verdict: 'expired' },
  ];
}

/** A subagent goes on after the turn that started it, and Stop does not reach it. */
function isOfTurn({ subagent }: { subagent?: string }): boolean {
  return subagent === undefined;
}

function hasLimit({ expiresAt }: PermissionRequest): boolean {
  return expiresAt !== null;
}

function closeRequests(state: ChatState, verdict: 'stopped' | 'expired', isDue: typeof hasLimit): Step {
  const open = state.requests.filter((request) => !request.expired && isDue(request));
  if (open.length === 0) return [state];
  const requests = state.requests.flatMap((request) => {
    if (!isDue(request)) return request;
    return verdict === 'stopped' ? [] : { ...request, expired: true };
  });
  return [
    { ...state, requests },
    ...open.map((request): Effect => ({ type: 'answer', request, optionId: null, verdict })),
  ];
}

/** What an agent asked goes unanswered with it. A gateway asks the next viewer again. */
export function withoutAgent(state: ChatState): ChatState {
  const requests = state.requests.filter((request) => hasLimit(request) && isOfTurn(request));
  return { ...state, gateway: null, questions: [], requests };
}

export function withoutExpired(state: ChatState): ChatState {
  if (!state.requests.some(({ expired }) => expired)) return state;
  return { ...state, requests: state.requests.filter(({ expired }) => !expired) };
}
