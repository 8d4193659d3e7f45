// Each page has one fault at /NAME, and none at /NAME?fixed. tests/harness/hardships.py has the
// right verdicts.
const main = document.querySelector("main");
const fixed = location.search.includes("fixed");
const show = (html) => (main.innerHTML = html);
const $ = (selector) => main.querySelector(selector);
const say = (text) => ($("output").textContent = text);
const names = (plants) => plants.map((plant) => plant.name).join(", ") || "No plants yet";
const list = (plants) => show(names(plants));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const DIARY = "<label>Diary <textarea></textarea></label>";
main.style.overflowWrap = "anywhere";

async function api(path, method = "GET", body = undefined, headers = {}) {
  const reply = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
  if (!reply.ok) throw Object.assign(Error("request failed"), { reply, status: reply.status });
  return reply.json();
}

function read(path, render, failed = () => show("Could not load it")) {
  show("Loading…");
  return api(path).then(render, failed);
}

function form(send, failed = () => say("Could not add it"), rows = "") {
  show(
    `${rows}<form><label>Name <input required></label><button>Add</button></form><output></output>`,
  );
  $("form").onsubmit = async (event) => {
    event.preventDefault();
    $("button").disabled = $("input").readOnly = true;
    say("Adding…");
    await send({ name: $("input").value }).then(() => {
      $("form").reset();
      say("Added");
    }, failed);
    $("button").disabled = $("input").readOnly = false;
  };
}

function saveDiary(onSaved) {
  const saving = api("diary", "PUT", { text: $("textarea").value });
  return saving.then(onSaved).then(
    () => say("Saved"),
    () => say("Not saved"),
  );
}

function live(onOpen, onClose) {
  const socket = new WebSocket(window.LIVE);
  socket.onopen = () => onOpen?.(socket);
  socket.onclose = onClose;
  socket.onmessage = ({ data }) => {
    show(`<p>Greenhouse: ${JSON.parse(data).degrees} °C, live</p><output></output>`);
  };
}

const pages = {
  "null-record": () =>
    read("plants/1", ({ name, keeper }) =>
      show(`${name}, kept by ${fixed ? (keeper?.name ?? "nobody") : keeper.name}`),
    ),
  "null-text": () =>
    read("plants/1", ({ name, note }) => show(`${name}: ${fixed ? (note ?? "no note") : note}`)),
  "long-name": () =>
    read("plants", (plants) => {
      const style = `white-space: nowrap; ${fixed ? "overflow: hidden; text-overflow: ellipsis" : "flex: none"}`;
      const row = ({ id, name }) => `<p style="display: flex; width: 400px; overflow: clip">
        <span style="${style}">${name}</span><a style="flex: none" href="#${id}">Edit</a></p>`;
      show(plants.map(row).join("") || "No plants yet");
    }),
  forbidden: () =>
    read("plants", list, (error) => {
      if (error.status !== 403) show("Could not load it");
      else if (fixed) show("You may not see these plants");
    }),
  expired() {
    const load = (renewed) =>
      read("plants", list, async (error) => {
        if (error.status !== 401) return show("Could not load it");
        if (fixed && renewed) return show("Please sign in again");
        await api("token", "POST").catch(() => {});
        load(true);
      });
    load(false);
  },
  "rate-limit"() {
    const load = () =>
      read("plants", list, (error) => {
        if (error.status !== 429) return show("Could not load it");
        show("Busy. Trying again soon");
        setTimeout(load, fixed ? 1000 * Number(error.reply.headers.get("Retry-After")) : 50);
      });
    load();
  },
  rejected: () =>
    form(
      (plant) => api("plants", "POST", plant),
      async (error) => {
        if (error.status !== 422) return say("Could not add it");
        const { problems } = await error.reply.json();
        say(`Please correct: ${fixed ? problems.map((each) => each.message).join(" ") : problems}`);
      },
    ),
  "sent-again": () =>
    form((plant) => {
      const headers = fixed ? { "Idempotency-Key": crypto.randomUUID() } : {};
      const send = () => api("plants", "POST", plant, headers);
      return send().catch((error) =>
        error.status ? Promise.reject(error) : pause(300).then(send),
      );
    }),
  autosave: () =>
    read("diary", (diary) => {
      show(`${DIARY}<output></output>`);
      $("textarea").value = diary.text;
      let timer;
      const save = () =>
        saveDiary((saved) => {
          if (!fixed) $("textarea").value = saved.text;
        });
      $("textarea").oninput = () => {
        say("Saving…");
        clearTimeout(timer);
        timer = setTimeout(save, 200);
      };
    }),
  async early() {
    show(`${DIARY}<button>Save</button><output>Loading…</output>`);
    const lock = (isLocked) => {
      $("button").disabled = $("textarea").disabled = isLocked;
    };
    lock(fixed);
    $("button").onclick = () => {
      say("Saving…");
      saveDiary();
    };
    const diary = await api("diary").catch(() => null);
    $("textarea").value = diary?.text ?? "";
    lock(!diary);
    say(diary ? "" : "Could not load it");
  },
  "still-listed": () =>
    read("plants", (plants) => {
      const rows = plants.map(
        ({ id, name }) => `<p>${name} <button value="${id}">Remove</button></p>`,
      );
      show(`${rows.join("") || "No plants yet"}<output></output>`);
      main.onclick = async ({ target }) => {
        if (!target.matches("button")) return;
        say("Removing…");
        const isGone = await api(`plants/${target.value}`, "DELETE").catch(() => false);
        if (isGone && fixed) target.parentElement.remove();
        say(isGone ? "Removed" : "Could not remove it");
      };
    }),
  "not-listed": () =>
    read("plants", (plants) => {
      const add = async (plant) => {
        const { name } = await api("plants", "POST", plant);
        if (fixed) $("ul").insertAdjacentHTML("beforeend", `<li>${name}</li>`);
      };
      form(
        add,
        undefined,
        `<ul>${plants.map(({ name }) => `<li>${name}</li>`).join("") || "None yet"}</ul>`,
      );
    }),
  "dead-button"() {
    show("<button>Show tip</button><output></output><p>Loading…</p>");
    const tips = { daily: "Water at dawn" };
    $("button").onclick = () => say((fixed ? tips.daily : tips.today).toUpperCase());
    api("diary")
      .catch(() => ({ text: "Could not load it" }))
      .then(({ text }) => ($("p").textContent = text));
  },
  async "cut-stream"() {
    show("<p></p><output>Writing…</output>");
    const reply = await fetch("/api/advice").catch(() => null);
    if (!reply?.ok) return say("No advice could be had");
    let received = "";
    try {
      for await (const piece of reply.body.pipeThrough(new TextDecoderStream())) {
        received += piece;
        $("p").textContent = received.replace(/data: |\n|\[DONE\]/g, "");
      }
    } catch {}
    if (received.includes("[DONE]")) say("");
    else if (fixed) say("The advice broke off");
  },
  socket() {
    const connect = (wait) =>
      live(null, () => {
        if (!fixed) return;
        say("Offline. Reconnecting…");
        setTimeout(connect, wait, wait * 2);
      });
    connect(1000);
  },
  "lost-subscription"() {
    const connect = (isFirst) =>
      live(
        (socket) => (isFirst || fixed) && socket.send('{"type": "subscribe"}'),
        () => setTimeout(connect, 1000, false),
      );
    connect(true);
  },
  "eager-socket"() {
    const connect = () => live(null, () => (fixed ? setTimeout(connect, 1000) : connect()));
    connect();
  },
  "closed-stream"() {
    const source = new EventSource("/api/degrees");
    source.onmessage = ({ data }) => show(`Greenhouse: ${JSON.parse(data).degrees} °C, live`);
    source.onerror = () => fixed || source.close();
  },
  "lazy-code"() {
    show("<button>Chart</button>");
    $("button").onclick = async () => {
      document.body.innerHTML = fixed ? "<h1>Plants</h1><p>Loading…</p>" : "";
      const chart = import("/chart.js").then((module) => module.default);
      const text = await (fixed ? chart.catch(() => "Could not load the chart") : chart);
      document.body.innerHTML = `<h1>Plants</h1><p>${text}</p>`;
    };
  },
  "retry-button"() {
    let hasFailed = false;
    const load = () => {
      if (fixed) hasFailed = false;
      read("plants", (plants) => (hasFailed ? failure() : list(plants)), failure);
    };
    const failure = () => {
      hasFailed = true;
      show("Could not load it <button>Try again</button>");
      $("button").onclick = load;
    };
    load();
  },
};

const links = Object.keys(pages).map((e) => `<p><a href="/${e}${location.search}">${e}</a></p>`);
(pages[location.pathname.slice(1)] ?? (() => show(links.join(""))))();
