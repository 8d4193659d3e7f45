import { Dawdler } from "./Dawdler.jsx";
import { Greeting } from "./Greeting.jsx";

export default function Page() {
  return (
    <main>
      <title>entry one</title>
      <Greeting />
      <Dawdler />
    </main>
  );
}
