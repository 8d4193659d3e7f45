import { useEffect } from "react";
import { hydrateRoot } from "react-dom/client";

function Page() {
  useEffect(() => {
    window.hydrated = true;
  }, []);
  return (
    <html lang="en">
      <head>
        <title>Hydrating</title>
      </head>
      <body>
        <p>Rendered by a server</p>
      </body>
    </html>
  );
}

// The test calls this once the panel is in the page, which is the order that could go wrong.
window.hydrate = () => hydrateRoot(document, <Page />);
