import { greeting } from "./greeting.js";

document.title = "entry one";
const heading = document.body.appendChild(document.createElement("h1"));
heading.textContent = greeting();
import.meta.webpackHot.accept("./greeting.js", () => {
  heading.textContent = greeting();
});
heading.onclick = () => fetch("/api/ping");
