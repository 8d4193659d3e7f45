import { createRoot } from "react-dom/client";
import { BrowserRouter, Route, Routes } from "react-router";

function Garden() {
  return (
    <Routes>
      <Route path="/" element={<h1>Garden</h1>} />
      <Route path="/shed" element={<h1>Shed</h1>} />
    </Routes>
  );
}

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <Routes>
      <Route path="/garden/*" element={<Garden />} />
    </Routes>
  </BrowserRouter>,
);
