import { App } from "../src/App.jsx";

export default function Page() {
  return (
    <main id="server-made">
      <App />
    </main>
  );
}
