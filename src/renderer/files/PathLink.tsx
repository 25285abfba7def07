import './PathLink.css';
import { createContext, type HTMLAttributes, type ReactNode, type SyntheticEvent, use } from 'react';
import { ChatContext } from '../chat/chat-store';
import { hostPlatform } from '../shell/window-store';
import { FolderContext, openFile } from './open-file';
import { type FileTarget, targetOfHref, targetOfText } from './targets';
import { useFileVersion } from './use-file-version';

/** True inside a link, where a path or an image must not become a second one. */
export const InsideLink = createContext(false);

/** What makes an element a link to a file. It has no `href`, so a drag over it selects its text. */
function useFileLink(target: FileTarget | null): HTMLAttributes<HTMLElement> {
  const [chat, folder] = [use(ChatContext), use(FolderContext)];
  if (use(InsideLink) || !target) return {};
  const open = (event: SyntheticEvent): void => {
    // The row around a path may itself open and close on a click.
    event.preventDefault();
    event.stopPropagation();
    openFile(chat, target, folder);
  };
  return {
    role: 'link',
    tabIndex: 0,
    className: 'path-link',
    title: `Open ${target.path}${target.line ? ` at line ${target.line}` : ''}`,
    onClick: (event) => endsDrag(event.currentTarget) || open(event),
    onKeyDown: (event) => event.key === 'Enter' && open(event),
  };
}

function endsDrag(link: HTMLElement): boolean {
  const selection = getSelection();
  return selection?.isCollapsed === false && link.contains(selection.focusNode);
}

interface Props extends FileTarget {
  className?: string;
  tabIndex?: number;
  children?: ReactNode;
}

/** Opens a file of the surrounding chat in the File tab. A relative path starts in the chat's folder. */
export function PathLink({ children, className = '', tabIndex, ...target }: Props): ReactNode {
  const link = useFileLink(target);
  return (
    <a {...link} className={`${link.className ?? ''} ${className}`} tabIndex={tabIndex ?? link.tabIndex}>
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}

/** A Markdown link that is no web or mail address. One that names no file either, such as `javascript:`, is its label. */
export function FileLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const target = targetOfHref(href, hostPlatform());
  return target ? <PathLink {...target}>{children}</PathLink> : children;
}

/** The element is the same one before and after it becomes a link, so nothing moves and a selection in it stays. */
function useLinkIfFile(text: string): HTMLAttributes<HTMLElement> {
  const target = use(InsideLink) ? null : targetOfText(text, hostPlatform());
  return useFileLink(useFileVersion(target?.path) ? target : null);
}

/** Inline code, which is a link where it names a file that exists. */
export function CodePath({ text }: { text: string }): ReactNode {
  return <code {...useLinkIfFile(text)}>{text}</code>;
}

/** A path in a sentence, which is a link where it names a file that exists. */
export function BarePath({ text }: { text: string }): ReactNode {
  return <span {...useLinkIfFile(text)}>{text}</span>;
}
