// The one way to make elements. Strings only ever become text nodes or attribute values.

const PROPERTIES = new Set(["value", "checked", "selected", "disabled", "hidden", "open"]);

/** h("a.button.primary", {href}, "text", child, [children]). Null, undefined and false are left out. */
export function h(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
  if (classes.length) element.className = classes.join(" ");
  element.append(...nodes(contents));
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") value && element.classList.add(...value.split(" "));
    else if (name === "style") for (const key in value) element.style.setProperty(key, value[key]);
    else if (PROPERTIES.has(name)) element[name] = value;
    else element.setAttribute(name, value);
  }
  return element;
}

const CONTROLS = "a[href], button, input, select, textarea, summary";

/**
 * Replaces an element's contents. A child that is among them is left in place, and so keeps its scrolling. Focus
 * stays on the control with the same `data-key`, or in the same place.
 */
export function fill(element, ...contents) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const place = focused ? [...element.querySelectorAll(CONTROLS)].indexOf(focused) : -1;
  const wanted = nodes(contents);
  for (const child of [...element.childNodes]) if (!wanted.includes(child)) child.remove();
  let next = element.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else if (next) next.before(node);
    else element.append(node);
  }
  if (place >= 0 && document.activeElement !== focused) {
    const controls = [...element.querySelectorAll(CONTROLS)];
    const key = focused.dataset.key;
    const same = key && controls.find((control) => control.dataset.key === key && !control.disabled);
    (same || controls.slice(0, place + 1).findLast((control) => !control.disabled))?.focus();
  }
  return element;
}

/** An element that `contents(redraw)` fills now, and again whenever it calls `redraw`. */
export function live(selector, contents) {
  const element = h(selector);
  const redraw = () => fill(element, contents(redraw));
  return Object.assign(redraw(), { redraw });
}

/** Calls `change()`. If the page is scrolled, `element` stays where it is on the screen. */
export function holdingStill(element, change) {
  const before = element.getBoundingClientRect().top;
  change();
  if (scrollY && element.isConnected) scrollBy(0, element.getBoundingClientRect().top - before);
}

let made = 0;
export const uniqueId = () => `e${++made}`;

function nodes(contents) {
  return contents.flat(Infinity).filter((node) => node != null && node !== false);
}

/** Whether a key belongs to an input method. Safari ends the composition before it sends the Enter that did so. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
