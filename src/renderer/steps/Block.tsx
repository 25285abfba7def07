import type { ReactNode } from 'react';
import type { Field, StepBlock } from '#shared/transcript/step-view';
import { FileImage } from '../files/FileImage';
import { PathLink } from '../files/PathLink';
import { WebImage } from '../markdown/ReplyImage';
import { AnsiText } from '../output/AnsiText';
import { CodeLines } from '../output/CodeLines';
import { withoutRedrawn } from '../output/printed-lines';
import { VisibleText } from '../output/VisibleText';
import { PlanList } from '../work/PlanList';
import { Matches } from './Matches';
import { isWebAddress, Pages } from './Pages';

/** With `isWhole`, nothing is left out: neither the end of a long output, nor what a command drew over. */
export function Block({ block, isWhole }: { block: StepBlock; isWhole: boolean }): ReactNode {
  switch (block.type) {
    case 'command':
      return (
        <pre className="step-well step-command" dir="ltr" tabIndex={0}>
          <VisibleText text={block.text} />
        </pre>
      );
    case 'output':
      if (block.text.trim() === '') return <p className="step-well step-output quiet">No output</p>;
      return (
        <div className="step-well step-output" tabIndex={0}>
          <AnsiText text={isWhole ? block.text : withoutRedrawn(block.text)} whole={isWhole} />
        </div>
      );
    case 'code':
      return <Code {...block} />;
    case 'matches':
      return <Matches files={block.files} isWhole={isWhole} />;
    case 'pages':
      return <Pages pages={block.pages} />;
    case 'picture':
      return <Picture source={block.source} />;
    case 'entries':
      return (
        <Labelled label={block.label}>
          {block.entries.map(({ change, text }, index) => (
            <p key={index} className="step-entry" data-change={change}>
              <span className="label">{change === 'added' ? 'Add' : 'Remove'}</span> <span dir="auto">{text}</span>
            </p>
          ))}
        </Labelled>
      );
    case 'plan':
      return (
        <div className="step-well" tabIndex={0}>
          <PlanList plan={block.steps} />
        </div>
      );
    case 'fields':
      return (
        <Labelled label={block.label}>
          <div className="step-well" tabIndex={0}>
            <Fields fields={block.fields} />
          </div>
        </Labelled>
      );
    case 'text':
      return (
        <Labelled label={block.label}>
          <p className="step-well step-text" dir="auto" tabIndex={0}>
            {block.text}
          </p>
        </Labelled>
      );
    case 'error':
      return (
        <p className="step-well step-text step-error" dir="auto" tabIndex={0}>
          {block.text}
        </p>
      );
    case 'note':
      return <p className="quiet step-note">{block.text}</p>;
  }
}

function Labelled({ label, children }: { label: string | undefined; children: ReactNode }): ReactNode {
  return (
    <div>
      {label && <span className="label">{label}</span>}
      {children}
    </div>
  );
}

function Code({ type: _type, ...code }: Extract<StepBlock, { type: 'code' }>): ReactNode {
  const { path, firstLine = 1 } = code;
  return (
    <figure className="step-box">
      {path && (
        <figcaption className="step-path" dir="ltr">
          <PathLink path={path} {...(firstLine > 1 && { line: firstLine })}>
            <VisibleText text={path} />
          </PathLink>
        </figcaption>
      )}
      <div className="step-scroll" tabIndex={0}>
        <CodeLines {...code} />
      </div>
    </figure>
  );
}

function Picture({ source }: { source: string }): ReactNode {
  return (
    <div className="step-picture">
      {source.startsWith('data:') ? (
        <img src={source} alt="What Hermes looked at" />
      ) : isWebAddress(source) ? (
        <WebImage key={source} url={source} alt="" />
      ) : (
        <FileImage src={source} isPath />
      )}
    </div>
  );
}

function Fields({ fields }: { fields: Field[] }): ReactNode {
  return (
    <dl className="step-fields">
      {fields.map(({ name, value }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd dir="auto">{typeof value === 'string' ? value : <Fields fields={value} />}</dd>
        </div>
      ))}
    </dl>
  );
}
