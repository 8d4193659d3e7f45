// Has a page repeat the reads of its load that have failed, which spares loading it anew.

interface Htmx {
  ajax(method: string, url: string, context: { source: Element }): Promise<unknown> | undefined;
}

export function readAgain(paths: string[][]): void {
  // Query libraries do so when the network is back.
  for (const type of ["offline", "online"]) dispatchEvent(new Event(type));
  const { htmx } = window as { htmx?: Htmx };
  const sources = [...document.querySelectorAll("[hx-get][hx-trigger*=load]")];
  for (const segments of htmx ? paths : []) {
    const source = sources.find((each) => segmentsOf(urlOf(each)).join() === segments.join());
    if (source) htmx?.ajax("GET", urlOf(source), { source })?.catch(() => {});
  }
}

function urlOf(source: Element): string {
  return source.getAttribute("hx-get") ?? "";
}

function segmentsOf(url: string): string[] {
  return new URL(url, location.href).pathname.split("/").filter(Boolean);
}
