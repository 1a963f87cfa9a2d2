import { escapeUnprintable } from "../../text/escape-unprintable.js";

export function getElement<Element extends HTMLElement>(id: string): Element {
  return document.getElementById(id) as Element;
}

/** Strings become text nodes, never markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children.map((child) => (typeof child === "string" ? escapeUnprintable(child) : child)));
  return created;
}

type ButtonContent = [onClick: () => void, ...children: (Node | string)[]];

export function createButton(className: string, ...[onClick, ...children]: ButtonContent): HTMLButtonElement {
  const created = createElement("button", className, ...children);
  created.addEventListener("click", onClick);
  return created;
}

/** A button whose `path` the C key copies while it has the focus. */
export function createPathButton(className: string, path: string, ...rest: ButtonContent): HTMLButtonElement {
  const created = createButton(className, ...rest);
  created.dataset.path = path;
  return created;
}
