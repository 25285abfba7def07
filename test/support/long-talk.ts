import type { StandInRelease } from './world.ts';

/** A reply that is still going when its agent or the app is killed, and what it then shows. A gateway finishes it. */
export function longTalk(release: StandInRelease | undefined) {
  return release === 'gateway'
    ? { prompt: 'Talk #slow400', afterKill: /w0 w1 w2[ w\d]* w399(?![^]*Interrupted)/ }
    : { prompt: 'Talk #slow9000', afterKill: /w0[^]*Interrupted/ };
}
