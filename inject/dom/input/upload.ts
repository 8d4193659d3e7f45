// Gives files to a file input, to the button that opens one, or to a drop zone.
import { failure } from "../../failure";
import type { Upload } from "../../protocol.gen";
import { describe, quote } from "../naming";
import { everyElement } from "../selectors";
import { is, windowOf } from "../tree";
import { type Action, named } from "./action";
import { drop } from "./drag";
import { announce } from "./editing";
import { refusal, whyDisabled } from "./reach";

const FILE_INPUT = "input[type=file]";

export async function upload(
  action: Action,
  selector: string,
  nth: number | null,
  files: Upload[],
) {
  // File inputs are usually hidden on purpose.
  const match = await action.find(selector, nth, (element) => whyDisabled(element) ?? {});
  const { element } = match;
  const { DataTransfer, File } = windowOf(element);
  const data = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    data.items.add(new File([bytes], name, { type }));
  }
  action.did = `uploaded ${files.map(({ name }) => quote(name)).join(", ")} to ${named(match)}`;
  const input = inputOf(element) ?? (await inputOpenedBy(action, element));
  if (input) {
    checkFits(input, files);
    input.files = data.files;
    announce(input, "input", "change");
    return;
  }
  const { x, y, width, height } = element.getBoundingClientRect();
  if (!(await drop(action, element, { x: x + width / 2, y: y + height / 2 }, data))) {
    throw refusal(element, "is no file input, opens none, and accepts no dropped file");
  }
}

function inputOf(element: Element): HTMLInputElement | undefined {
  const own = [element, element.closest("label")?.control, ...everyElement(element, FILE_INPUT)];
  return own.find((each) => each?.matches(FILE_INPUT)) as HTMLInputElement | undefined;
}

/** Clicks a button, and catches the input before the browser shows its file chooser. */
async function inputOpenedBy(action: Action, element: Element) {
  if (!element.closest("button, [role=button]")) return undefined;
  const inputs = windowOf(element).HTMLInputElement.prototype;
  const { click, showPicker } = inputs;
  const opened: HTMLInputElement[] = [];
  const catching = (own: () => void) =>
    function (this: HTMLInputElement) {
      if (is(this, "input") && this.type === "file") opened.push(this);
      else own.call(this);
    };
  Object.assign(inputs, { click: catching(click), showPicker: catching(showPicker) });
  try {
    await action.clickOn(element);
    await action.watch.rendered();
  } finally {
    Reflect.deleteProperty(inputs, "click"); // It is inherited.
    inputs.showPicker = showPicker;
  }
  return opened[0];
}

function checkFits(input: HTMLInputElement, files: Upload[]): void {
  const refuse = (why: string) => failure("invalid_argument", `${describe(input)} ${why}`);
  if (input.disabled) throw refusal(input, "is disabled");
  if (files.length > 1 && !input.multiple) throw refuse("takes only one file");
  const kinds = input.accept.toLowerCase().match(/[^\s,]+/g) ?? ["*/*"];
  for (const { name, type } of files) {
    const fits = (kind: string) =>
      kind.startsWith(".")
        ? name.toLowerCase().endsWith(kind)
        : type.startsWith(kind.split("*")[0] ?? "");
    if (!kinds.some(fits)) throw refuse(`accepts ${input.accept}, not ${quote(name)}`);
  }
}
