// Making and updating elements. Strings always become text, never markup.

const SVG_TAGS = new Set(
  "svg g path circle ellipse rect line polyline polygon text title defs mask clipPath".split(" "),
);

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {(event: Event & {target: HTMLInputElement}) => void} Handler */

/** @type {WeakMap<Node, Record<string, Handler>>} */
const handlers = new WeakMap();

/**
 * An HTML or SVG element. A function among the attributes, such as `onclick`, is a handler.
 * @param {string} tag
 * @param {Record<string, string | number | boolean | null | undefined | Handler>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      handlers.set(element, { ...handlers.get(element), [name]: value });
    } else if (value != null && (value !== false || name.startsWith("aria-"))) {
      setAttribute(element, name, String(value));
    }
  }
  element.append(...nodes(children));
  return Object.assign(element, handlers.get(element));
}

/**
 * Makes these the parent's children. It changes what is there in place, so that focus, scrolling
 * and a click that is under way all survive. The children of one with `data-kept` are left alone.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  const [olds, news] = [[...parent.childNodes], nodes(children)];
  news.forEach((wanted, index) => {
    const old = olds[index];
    if (!old) parent.append(wanted);
    else if (old.nodeName !== wanted.nodeName) old.replaceWith(wanted);
    else if (old instanceof Element && wanted instanceof Element) update(old, wanted);
    else if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
  });
  for (const old of olds.slice(news.length)) old.remove();
}

/** @param {Element} old @param {Element} wanted */
function update(old, wanted) {
  for (const name of old.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  const isChanged = (/** @type {Attr} */ { name, value }) => old.getAttribute(name) !== value;
  const isTypedIn = old.matches("input:focus:not([type=range])");
  for (const { name, value } of [...wanted.attributes].filter(isChanged)) {
    if (!isTypedIn || name !== "value") setAttribute(old, name, value);
  }
  for (const name in handlers.get(old)) Object.assign(old, { [name]: null });
  handlers.set(old, handlers.get(wanted) ?? {});
  Object.assign(old, handlers.get(wanted));
  if (!wanted.hasAttribute("data-kept")) render(old, [...wanted.childNodes]);
  // Once a user has touched a control, its attributes no longer say what it shows.
  if (old instanceof HTMLInputElement && !isTypedIn) old.value = old.defaultValue;
  if (old instanceof HTMLOptionElement) old.selected = old.defaultSelected;
}

/** @param {Element} element @param {string} name @param {string} value */
function setAttribute(element, name, value) {
  // The page's security policy forbids the attribute, and allows the property.
  if (name === "style") /** @type {HTMLElement} */ (element).style.cssText = value;
  else element.setAttribute(name, value);
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  const present = children.flat().filter((child) => child != null && child !== false);
  return present.map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * The attributes that make a part of a drawing a button, for the keyboard too.
 * @param {string} label
 * @param {() => void} onclick
 */
export function pressable(label, onclick) {
  const onkeydown = (/** @type {Event} */ event) => {
    if (!["Enter", " "].includes(/** @type {KeyboardEvent} */ (event).key)) return;
    event.preventDefault();
    onclick();
  };
  return { role: "button", tabindex: 0, "aria-label": label, "data-tip": true, onclick, onkeydown };
}

/**
 * Such as "250 µs" or "2 h 5 min".
 * @param {number} seconds
 */
export function duration(seconds) {
  const digits = (/** @type {number} */ amount) => Number(amount.toPrecision(3));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (seconds >= 3600) return `${hours} h ${minutes} min`;
  if (seconds >= 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  if (seconds >= 1 || seconds === 0) return `${digits(seconds)} s`;
  return seconds >= 1e-3 ? `${digits(seconds * 1e3)} ms` : `${digits(seconds * 1e6)} µs`;
}
