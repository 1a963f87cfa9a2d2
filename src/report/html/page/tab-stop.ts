// A roving tabindex: each list is one tab stop, and the arrow keys move the focus within it.

function listVisibleButtons(list: HTMLElement): HTMLButtonElement[] {
  return [...list.querySelectorAll("button")].filter((button) => !button.closest("[hidden]"));
}

/** Must be called whenever the list's rows change. */
export function setTabStop(list: HTMLElement, preferred?: EventTarget | null): void {
  const buttons = listVisibleButtons(list);
  const tabStop = preferred ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === tabStop ? 0 : -1;
}

export function enableArrowNavigation(list: HTMLElement): void {
  list.addEventListener("keydown", (event) => {
    const buttons = listVisibleButtons(list);
    const index = buttons.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (!buttons[next]) return;
    setTabStop(list, buttons[next]);
    buttons[next].focus();
  });
}
