// webpack shows each uncaught error in a frame over the whole page, which users never see.

export const ERROR_FRAMES = "[id^=webpack-dev-server], #react-refresh-overlay";

export function hideErrorFrames(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${ERROR_FRAMES} { display: none !important }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}
