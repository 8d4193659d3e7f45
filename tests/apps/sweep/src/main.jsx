// The path names the case: /correct/Toast renders `Toast` from correct.jsx.
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./style.css";

const files = {
  correct: () => import("./correct.jsx"),
  faulty: () => import("./faulty.jsx"),
  libraries: () => import("./libraries.jsx"),
  writes: () => import("./writes.jsx"),
};
const [, file, name] = location.pathname.split("/");
const Case = (await files[file]?.())?.[name] ?? (() => null);

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <h1>Directory</h1>
    <Case />
  </StrictMode>,
);
