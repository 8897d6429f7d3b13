export const $ = (selector) => document.querySelector(selector);

/** An element, from "tag.class". Strings among the children become text nodes, never markup. */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Names a control, so that it is known again once redrawn. */
export function keyed(key, control) {
  control.dataset.key = key;
  return control;
}

/**
 * Notes where the focus is, and returns a function that puts it back if a redraw has dropped it.
 * If the control is gone, the focus goes to its place and not to its neighbour, which a second Enter would press.
 */
export function bookmark() {
  const focused = document.activeElement;
  const { id, children = [] } = focused.closest("[id]") ?? {};
  const place = [...children].findIndex((child) => child.contains(focused));
  return () => {
    const area = document.getElementById(id);
    if (focused.isConnected || !area) return;
    const same = [...area.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused.dataset.key);
    const target = same ?? area.children[place] ?? area.lastElementChild ?? area;
    if (target.tabIndex < 0) target.tabIndex = -1; // it reads -1 already, but only setting it allows focus
    target.focus({ preventScroll: true });
  };
}

/** Replaces what an element holds, keeping the focus and the scroll position. */
export function redraw(element, children) {
  const { scrollTop } = element;
  const refocus = bookmark();
  element.replaceChildren(...children);
  element.scrollTop = scrollTop;
  refocus();
}

/** Redraws a scrolling list, which stays at its end if it was there. */
export function refill(list, children) {
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 60;
  redraw(list, children);
  if (wasAtEnd) list.scrollTop = list.scrollHeight;
}

/** Scrolls a list to an item. Unlike `scrollIntoView`, it leaves the page where it is. */
export function reveal(list, item) {
  const frame = list.getBoundingClientRect();
  const { top, bottom } = item.getBoundingClientRect();
  const roomForReplyLink = 32;
  list.scrollTop += Math.min(top - frame.top, Math.max(0, bottom + roomForReplyLink - frame.bottom));
}

/** Enter sends, unless it ends a conversion in a Japanese input method or comes with Shift. */
export function onSend(form, send) {
  const box = form.elements.text;
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = box.value;
    box.value = "";
    if (!(await send(text))) box.value ||= text;
  });
}
