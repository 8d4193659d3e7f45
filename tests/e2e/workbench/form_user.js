// Fills in the workbench's form at random, and reads it as a person would: from the screen alone.
// It runs in the page, because thousands of steps through Playwright would take minutes.
const TEXTS = ["", "7", "-2.5", "word", "two\nlines", "null", "[1]"];
const KEYS = ["a", "b", "constructor", "__proto__", "k"];

const form = () => document.querySelector(".request form");
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const child = (parent, selector) => parent.querySelector(`:scope > ${selector}`);
const button = (parent, text) => all(parent, "button").find((b) => b.textContent === text);
const redrawn = () => new Promise((resolve) => queueMicrotask(resolve));

function changed(find) {
  return new Promise((resolve) => {
    const look = () => find() && resolve(find(), observer.disconnect());
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    look();
  });
}

function enter(control, value) {
  // Past React's own setter, as the browser does it.
  Reflect.set(Object.getPrototypeOf(control), "value", value, control);
  const type = control.localName === "select" ? "change" : "input";
  control.dispatchEvent(new Event(type, { bubbles: true }));
}

function jsonOrText(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function boxValue(box) {
  if (box.value === "") return box.placeholder === "Empty string" ? "" : undefined;
  if (box.matches(".code")) return jsonOrText(box.value);
  const isNumber = box.inputMode === "decimal" && !Number.isNaN(Number(box.value));
  return isNumber ? Number(box.value) : box.value;
}

function membersOf(fields) {
  const members = all(fields, ":scope > .field").map((field) => {
    const name = child(field, ".field-head").firstElementChild;
    return [name.value ?? name.textContent, fieldValue(field)];
  });
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

function fieldValue(field) {
  const head = child(field, ".field-head");
  const holder = child(field, ".union") ?? field;
  const picker = child(holder, "[aria-label='Kind of value']");
  const control = child(holder, ":is(textarea, select:not([aria-label]), .checks, .fields)");
  if (!control) return picker?.selectedOptions[0].text === "null" ? null : undefined;
  if (control.localName === "textarea") return boxValue(control);
  if (control.localName === "select") {
    return control.selectedIndex > 0 ? jsonOrText(control.selectedOptions[0].text) : undefined;
  }
  const isItem = /^\d+$/.test(head.firstElementChild.textContent) || child(head, "input");
  if (!isItem && !child(head, ".needed") && !button(head, "Leave out")) return undefined;
  if (control.matches(".checks")) {
    return all(control, ":checked").map((check) => jsonOrText(check.parentElement.textContent));
  }
  const rows = all(control, ":scope > .field");
  const isList =
    child(control, "button")?.textContent === "Add item" ||
    rows[0]?.querySelector(".field-head").firstElementChild.textContent === "0";
  return isList ? rows.map(fieldValue) : membersOf(control);
}

async function open(tool) {
  all(document, ".row")
    .find((row) => child(row, "* > b").textContent === tool)
    .click();
  await redrawn();
}

/** Each of the `draws` is a pair of numbers from 0 to 1: which control to use, and how. */
async function edit(draws) {
  for (const [which, how] of draws) {
    const controls = all(form(), ".fields :is(textarea, select, input, button)");
    const control = controls[Math.floor(which * controls.length)];
    const oneOf = (list) => list[Math.floor(how * list.length)];
    if (control.matches("button, [type=checkbox]")) control.click();
    else if (control.matches("select")) enter(control, oneOf(control.options).value);
    else enter(control, oneOf(control.matches("input") ? KEYS : TEXTS));
    await redrawn();
  }
}

async function call() {
  const shown = JSON.stringify(membersOf(child(form(), ".fields")));
  const before = document.querySelector(".result");
  button(form(), "Call").click();
  await redrawn();
  const faults = all(form(), ".faults li");
  const paths = all(form(), ".field").map((field) => field.dataset.path);
  // Those about a field that is not there, or a value that its choices do not include.
  const unseenFaults = faults
    .filter(
      (li) => !paths.includes(li.firstChild.textContent) || /any of|allowed/.test(li.textContent),
    )
    .map((li) => li.textContent);
  const sendAnyway = button(form(), "Send anyway");
  if (faults.length > 0 && !sendAnyway) return { shown, unseenFaults };
  sendAnyway?.click();
  const reply = () => document.querySelector(".result pre");
  await changed(() => !before?.isConnected && reply());
  return { shown, unseenFaults, received: reply().textContent };
}

window.useForms = async (drawsByTool) => {
  const calls = {};
  for (const [tool, draws] of Object.entries(drawsByTool)) {
    await open(tool);
    await edit(draws);
    calls[tool] = await call();
  }
  return calls;
};
