import { createRoot } from "react-dom/client";
import { Greeting } from "./Greeting.jsx";

document.title = "entry one";
createRoot(document.getElementById("root")).render(<Greeting />);
