// Recordings of real Hermes, with its database changing as it did, go through the whole core.
import { describe, expect } from 'vitest';
import { toolCalls } from '#shared/transcript/model';
import { Headless } from '../../support/headless';
import { test } from '../../support/unit';
import { useRecording } from '../../support/use-recording';

const GO_ON = 'Go on → You said: Go on';

const TRANSCRIPTS = {
  tools: [
    'Check the notes #tools → Let me look.\n\nThe notes have three lines.',
    expect.stringMatching(/#loud100 → It printed a lot\.$/),
    GO_ON,
  ],
  verify: [
    expect.stringMatching(
      /#verify → Done\.\n\n## Verification\n\nThis project has no tests\.\n\nNothing is left to check\.$/,
    ),
    GO_ON,
  ],
  broken: [expect.stringMatching(/#broken → The first half arrives,\s+and then the second\.$/), GO_ON],
  region: ['Hello #status403 → (failed)', 'Hello again → You said: Hello again', GO_ON],
  'stop-restart': [expect.stringMatching(/^Count #slow → w0 w1 .*\(stopped\)$/), 'Never mind → You said: Never mind'],
};

describe.for(['0.19.0', '0.20.0'])('%s', (release) => {
  test.for(Object.entries(TRANSCRIPTS))(
    '%s gives its transcript, also after a relaunch',
    async ([name, lines], { world }) => {
      const { steps } = useRecording(world, `${release}/${name}`);
      let app = new Headless(world);
      for (const step of steps) {
        if (step.type === 'restart') {
          app = await app.relaunch();
          continue;
        }
        app.chat.changed.add(({ requests: [request] }) => {
          if (request) app.chat.command({ type: 'answered', requestId: request.id, optionId: 'allow_once' });
        });
        app.send(step.text);
        if (step.stopAfter) {
          await app.untilSaid(step.stopAfter.trim());
          app.chat.command({ type: 'stop' });
          await expect.poll(() => app.view.open).toBe(null);
        } else await app.atRest();
      }
      expect(app.lines).toEqual(lines);
      const again = await app.relaunch();
      expect(again.lines).toEqual(lines);
      expect(
        again.view.turns.flatMap(toolCalls).filter(({ status }) => status !== 'done' && status !== 'failed'),
      ).toEqual([]);
    },
  );
});
