// Pointer capture for an imitated press. The browser grants it only while a real button is down.
import { windowOf } from "../tree";

export class PointerCapture {
  holder: Element | null = null;
  readonly #restore: () => void;

  constructor(pressed: Element) {
    const { prototype } = windowOf(pressed).Element;
    const { setPointerCapture, releasePointerCapture, hasPointerCapture } = prototype;
    const capture = this;
    Object.assign(prototype, {
      setPointerCapture(this: Element) {
        capture.holder = this;
      },
      releasePointerCapture(this: Element) {
        if (capture.holder === this) capture.holder = null;
      },
      hasPointerCapture(this: Element) {
        return capture.holder === this;
      },
    });
    this.#restore = () =>
      Object.assign(prototype, { setPointerCapture, releasePointerCapture, hasPointerCapture });
  }

  end(): void {
    this.#restore();
  }
}
