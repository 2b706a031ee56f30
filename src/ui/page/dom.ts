// Builds elements. Strings only ever become text, never markup.
type Child = Node | string | false | undefined | null;

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Replaces an element's contents, and keeps the keyboard's place if it was among them. */
export function refill(holder: HTMLElement, children: Child[]): void {
  const focused = holder.contains(document.activeElement) ? document.activeElement?.textContent : undefined;
  holder.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  const buttons = focused === undefined ? [] : [...holder.querySelectorAll("button")];
  (buttons.find(({ textContent }) => textContent === focused) ?? buttons[0])?.focus();
}
