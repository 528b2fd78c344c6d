// Makes elements. Strings always become text, so no name or keyword is ever read as markup.

export function byId(id) {
  return document.getElementById(id);
}

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

/** Replaces a node's children. Lists are flattened, and absent children left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function button(attributes, ...children) {
  return element("button", { type: "button", ...attributes }, ...children);
}

/** As `fill`, but an element with the `data-key` of one that had the focus, or was open, takes that over. */
export function redraw(node, ...children) {
  const keyed = (key) => [...node.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...node.querySelectorAll("details[open]")].map((each) => each.dataset.key);
  fill(node, ...children);
  for (const key of opened) keyed(key)?.setAttribute("open", "");
  if (!focused) return;
  // If its element has gone, the keyboard goes on from here and not from the top of the page.
  node.tabIndex = -1;
  (keyed(focused.dataset.key) ?? node).focus({ preventScroll: true });
}

/** As `redraw`, unless nothing would look different. A tap is lost if its button is replaced under the finger. */
export function redrawIfChanged(node, ...children) {
  const draft = element("div", {}, ...children);
  if (draft.innerHTML !== node.innerHTML) redraw(node, [...draft.childNodes]);
}
