// The proxy disables a CSP meta tag in the HTML, and this disables one that a script makes.
// React makes one as it hydrates, because it no longer finds the tag that the server sent.
import { patch } from "./patch";

export function disableScriptedPolicies(): void {
  const meta = HTMLMetaElement.prototype;
  patch(meta, "setAttribute", (proceed, given) => {
    if (/^http-equiv,content-security-policy$/i.test(String(given))) given[0] = "data-equiv";
    return proceed();
  });
  Object.defineProperty(meta, "httpEquiv", {
    set(this: HTMLMetaElement, value: string) {
      this.setAttribute("http-equiv", value);
    },
  });
}
