const BASE = import.meta.env.API_URL;

export async function api(path, init = {}, retries = 2) {
  for (let attempt = 0; ; attempt++) {
    const res = await fetch(BASE + path, {
      ...init,
      headers: { "content-type": "application/json", "x-client": "web" },
    });
    if (res.ok) return res.json();
    if (res.status < 500 || attempt >= retries) throw new Error(`HTTP ${res.status}`);
    await new Promise((r) => setTimeout(r, 100));
  }
}
