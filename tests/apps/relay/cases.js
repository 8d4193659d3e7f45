// Each case gives what the page saw. It must be the same with and without Z1.
const { app, api, other, crossSite } = window.origins;
const include = { credentials: "include" };
const json = { method: "PUT", headers: { "Content-Type": "application/json" }, body: '{"a":1}' };
const bearer = { headers: { Authorization: "Bearer abc" } };
const at = (base, query) => `${base}?${new URLSearchParams(query)}`;
const redirect = (from, to, status = 302) => at(`${from}/moved`, { to, status });

async function viaFetch(...args) {
  const response = await fetch(...args);
  const { url, redirected, status, type } = response;
  const headers = ["x-exposed", "x-hidden", "content-type"].map((name) =>
    response.headers.get(name),
  );
  const clone = response.clone().url;
  return { url, clone, redirected, status, type, headers, body: await response.text() };
}

function viaXhr(method, url, prepare = () => {}, body = null) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    const states = new Set();
    let opens = 0;
    xhr.onreadystatechange = () => {
      states.add(xhr.readyState);
      opens += xhr.readyState === xhr.OPENED;
    };
    xhr.onerror = xhr.onabort = (event) => reject(new DOMException("", event.type));
    xhr.onload = () => {
      const headers = ["x-exposed", "x-hidden"].map((name) => xhr.getResponseHeader(name));
      resolve([xhr.responseURL, xhr.status, xhr.response, headers, [...states], opens]);
    };
    xhr.open(method, url);
    prepare(xhr);
    xhr.send(body);
  });
}

function viaEventSource(url, options) {
  return new Promise((resolve, reject) => {
    const source = new EventSource(url, options);
    source.onerror = source.onmessage = (event) => {
      source.close();
      if (event.type === "error") reject(new DOMException("", "error"));
      resolve([source.url, source.withCredentials, event.origin, event.data]);
    };
  });
}

function form() {
  const data = new FormData();
  data.append("file", new File([new Uint8Array(3_000_000).fill(200)], "a.bin"));
  return data;
}

async function cookiesAfter(base, cookies, login = include, later = include) {
  await fetch(
    at(
      `${base}/auth/login`,
      cookies.map((cookie) => ["cookie", cookie]),
    ),
    login,
  );
  const seen = [document.cookie];
  for (const url of [`${base}/auth/me`, `${base}/authors`, `${other}/auth/me`]) {
    seen.push((await (await fetch(url, later)).json()).cookie?.split("; ").sort());
  }
  return seen;
}

async function serverSeesAbort() {
  const path = `/${crypto.randomUUID()}`;
  const controller = new AbortController();
  const response = await fetch(`${api}${path}?endless`, { signal: controller.signal });
  controller.abort();
  while ((await (await fetch(`/arrivals${path}`)).json()).length < 2);
  return response.text().catch((error) => error.name);
}

const allowed = {
  get: () => viaFetch(`${api}/users?a=%2F&b=?c#hash`),
  "error status": () => viaFetch(`${api}/users?status=500`),
  "URL object": () => viaFetch(new URL(`${api}/é ü`)),
  "any origin": () => viaFetch(`${api}/users?allow=*&expose=*`),
  "expose * with credentials": () => viaFetch(`${api}/users?expose=*`, include),
  preflighted: () => viaFetch(`${api}/users`, json),
  "any header": () => viaFetch(`${api}/users?headers=*`, bearer),
  "cache mode": () => viaFetch(`${api}/users?headers=`, { cache: "no-store" }),
  "Request object": () =>
    viaFetch(new Request(`${api}/users`, json), { headers: { "X-Custom": "1" } }),
  "Request without a body": () => viaFetch(new Request(`${api}/users`, { method: "DELETE" })),
  upload: () => viaFetch(`${api}/files`, { method: "POST", body: form() }),
  "upload in a Request": () =>
    viaFetch(new Request(`${api}/files`, { method: "POST", body: form() })),
  "no-cors": () => viaFetch(`${api}/users?allow=`, { mode: "no-cors" }),
  "the dev server by its own URL": async () => {
    await fetch(at(`${app}/users`, { cookie: "own=1" }));
    const seen = await (await fetch(`${app}/users?allow=`, json)).json();
    return [seen.cookie, seen.origin];
  },
  redirect: () => viaFetch(redirect(api, "/users?x=1"), bearer),
  "redirect of a write": () => viaFetch(redirect(api, "/users", 307), json),
  "redirect to a GET": () => viaFetch(redirect(api, "/users", 303), json),
  "redirect to another origin": () => viaFetch(redirect(api, `${other}/users?allow=*`), bearer),
  "manual redirect": () => viaFetch(redirect(api, "/users"), { redirect: "manual" }),
  cookies: () =>
    cookiesAfter(api, ["xsrf=1; Path=/", "id=2; Path=/; HttpOnly", "r=3; Path=/auth", "d=4"]),
  "cookie removal": async () => {
    await cookiesAfter(api, ["r=3; Path=/auth", "kept=1; Path=/auth"]);
    return cookiesAfter(api, ["r=; Path=/auth; Max-Age=0"]);
  },
  "cookies not taken": () => cookiesAfter(api, ["a=1; Path=/"], {}),
  "cookies not sent": () => cookiesAfter(api, ["a=1; Path=/"], include, {}),
  "cookies of another site": async () => {
    await cookiesAfter(api, ["mine=1; Path=/"]);
    return cookiesAfter(crossSite, ["lax=1; Path=/", "strict=1; Path=/; SameSite=Strict"]);
  },
  abort: serverSeesAbort,
  xhr: () => viaXhr("GET", redirect(api, "/users")),
  "xhr upload with credentials": async () => {
    await cookiesAfter(api, ["a=1; Path=/"]);
    let sent = 0;
    const prepare = (xhr) => {
      xhr.setRequestHeader("X-Custom", "1");
      xhr.setRequestHeader("X-Custom", "2");
      xhr.withCredentials = true;
      xhr.responseType = "json";
      xhr.upload.onprogress = (event) => {
        sent = event.loaded;
      };
    };
    return [await viaXhr("POST", `${api}/files`, prepare, form()), sent];
  },
  "synchronous xhr": () => {
    const xhr = new XMLHttpRequest();
    xhr.open("GET", `${api}/users`, false);
    xhr.send();
    return [xhr.responseURL, xhr.responseText];
  },
  ...Object.fromEntries(
    ["xhr", "fetch"].map((adapter) => [
      `axios by ${adapter}`,
      async () => {
        const client = axios.create({
          adapter,
          baseURL: api,
          withCredentials: true,
          withXSRFToken: true,
        });
        await client.get(at("/login", { cookie: "XSRF-TOKEN=t; Path=/" }));
        const { data, status, headers } = await client.post("/users", { name: "Ada" });
        return [data, status, headers["x-exposed"], headers["x-hidden"]];
      },
    ]),
  ),
  events: async () => {
    await cookiesAfter(api, ["a=1; Path=/"]);
    const url = `${api}/events?endless`;
    return [await viaEventSource(url), await viaEventSource(url, { withCredentials: true })];
  },
};

const refused = {
  "no allowed origin": () => viaFetch(`${api}/users?allow=`),
  "another allowed origin": () => viaFetch(at(`${api}/users`, { allow: other })),
  "any origin with credentials": () => viaFetch(`${api}/users?allow=*`, include),
  "credentials not allowed": () => viaFetch(`${api}/users?credentials=`, include),
  "method not allowed": () => viaFetch(`${api}/users?methods=GET`, json),
  "header not allowed": () => viaFetch(`${api}/users?headers=x-custom`, bearer),
  "type of a Blob": () =>
    viaFetch(`${api}/users?headers=`, { method: "POST", body: new Blob(["1"], { type: "a/b" }) }),
  "same-origin mode": () => viaFetch(`${api}/users`, { mode: "same-origin" }),
  "redirect as an error": () => viaFetch(redirect(api, "/users"), { redirect: "error" }),
  "redirect that hides the origin": () => viaFetch(redirect(api, `${other}/users`)),
  "aborted before": () => viaFetch(new Request(`${api}/users`, { signal: AbortSignal.abort() })),
  "refused xhr": () => viaXhr("GET", `${api}/users?allow=`),
  "refused xhr header": () =>
    viaXhr("GET", `${api}/users`, (xhr) => xhr.setRequestHeader("X-No", "1")),
  "aborted xhr": () =>
    viaXhr("GET", `${api}/users?endless`, (xhr) => setTimeout(() => xhr.abort())),
  "refused axios": () => axios.put(`${api}/users?methods=GET`),
  "refused events": () => viaEventSource(`${api}/events?endless&allow=`),
};

const outcome = (run) =>
  Promise.resolve()
    .then(run)
    .then(
      (saw) => ({ saw }),
      (error) => ({ error: error.name }),
    );

window.cases = {
  cookiesAfter,
  names: { allowed: Object.keys(allowed), refused: Object.keys(refused) },
  run: (name) => outcome(allowed[name] ?? refused[name]),
  call: (by, method, url) =>
    outcome(async () =>
      by === "fetch" ? (await viaFetch(url, { method })).body : (await viaXhr(method, url))[2],
    ),
};
