// Keeps a lane's page as its users have it, where the lane or a debug mode would make it differ.
import { patch } from "../patch";
import { DEVELOPER_TOOLS } from "../sweep/surroundings";

export function behaveAsDeployed(): void {
  // Their buttons lie over the app's own.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${DEVELOPER_TOOLS} { display: none !important }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  // In debug mode, django-htmx puts the body of an error in the page's place.
  patch(EventTarget.prototype, "addEventListener", (proceed) => {
    if (!document.currentScript?.matches("[src*=django-htmx][data-debug=True]")) proceed();
  });
  // A tab that was opened at this address has nowhere to go back to, but a lane has.
  const staysHere = () => Reflect.get(window, "navigation")?.canGoBack === false;
  patch(History.prototype, "back", (proceed) => {
    if (!staysHere()) proceed();
  });
  patch(History.prototype, "go", (proceed, [steps]) => {
    if (!(Number(steps) < 0 && staysHere())) proceed();
  });
}
