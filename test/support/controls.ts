import { expect } from '@playwright/test';
import type { Window } from './app.ts';

/** Expects that a pointer can reach every control of the topmost layer, with no scrolling but what a person can do. */
export async function checkControls({ page }: Window, name: string) {
  const unreachable = () =>
    page.evaluate(() => {
      const layer =
        [...document.querySelectorAll('[role=dialog], [role=menu], [role=listbox]')].at(-1) ?? document.body;
      const controls = [
        ...layer.querySelectorAll<HTMLElement>('button, input, select, textarea, [role^=menuitem], [role=option]'),
      ];
      const isHit = (control: HTMLElement) => {
        const { x, y, width, height } = control.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return (
          x >= 0 && x + width <= innerWidth + 1 && (control.contains(top) || top?.closest('label')?.contains(control))
        );
      };
      const isReached = (control: HTMLElement) => {
        if (isHit(control)) return true;
        const boxes: HTMLElement[] = [];
        for (let box = control.parentElement; box; box = box.parentElement) boxes.push(box);
        const before = boxes.map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop] as const);
        control.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
        boxes.forEach((box, index) => {
          if (!/auto|scroll/.test(getComputedStyle(box).overflow)) box.scrollTo(...before[index]!);
        });
        const reached = isHit(control);
        boxes.forEach((box, index) => box.scrollTo(...before[index]!));
        return reached;
      };
      return controls
        .filter((control) => control.checkVisibility({ visibilityProperty: true }) && !control.matches(':disabled'))
        .filter((control) => !control.closest('[inert], [aria-hidden=true], .unseen, .xterm'))
        .filter((control) => getComputedStyle(control).pointerEvents !== 'none' && !isReached(control))
        .map((control) => control.ariaLabel ?? control.textContent);
    });
  await expect
    .configure({ soft: true })
    .poll(unreachable, { message: `${name}: controls out of reach`, timeout: 10_000 })
    .toEqual([]);
}
