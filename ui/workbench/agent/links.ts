import type { HostPort } from "./host-port";

/** A followed link would replace the view with the browser's error page. */
export function catchLinks(host: HostPort): void {
  addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (event.defaultPrevented || !link?.href || link.protocol === "javascript:") return;
    if (link.getAttribute("href")?.startsWith("#")) return;
    event.preventDefault();
    void host.call("link click", { href: link.href });
  });
  window.open = (url) => {
    void host.call("window.open", { url: String(url) });
    return null;
  };
}
