import type { Notice } from '#shared/chat';
import { toFailure } from '#shared/failure';

/** The remark above a chat's composer. */
export class ChatNotices {
  current: Notice | null = null;

  constructor(
    private readonly log: (text: string) => void,
    private readonly onChange: () => void,
  ) {}

  show(notice: Notice): void {
    this.current = notice;
    this.onChange();
  }

  /** A store that cannot be written, as on a full disk, is reported and does not stop the turn that is running. */
  attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      const failure = toFailure(error);
      if (this.current?.type !== 'trouble' || this.current.failure.cause !== failure.cause) {
        this.log(failure.cause);
        this.show({ type: 'trouble', failure });
      }
      return false;
    }
  }
}
