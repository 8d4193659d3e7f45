// A service worker that keeps each navigation waiting, and then leaves it to the network.
addEventListener("fetch", ({ request }) => {
  const end = Date.now() + 600;
  while (request.mode === "navigate" && Date.now() < end);
});
