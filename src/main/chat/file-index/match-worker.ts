import { parentPort } from 'node:worker_threads';
import { PathMatcher } from './path-matcher';

/** Each is answered with a list of paths. Paths come as one text with NUL between them, which is cheap to pass. */
export type MatchRequest = { paths: string } | { query: string; limit: number };

const matcher = new PathMatcher();

parentPort?.on('message', (request: MatchRequest) => {
  if ('paths' in request) matcher.load(request.paths.split('\0'));
  parentPort?.postMessage('query' in request ? matcher.find(request.query, request.limit) : []);
});
