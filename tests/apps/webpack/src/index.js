import { heading } from "./heading.js";

let count = 0;

function render() {
  const root = document.getElementById("root");
  root.innerHTML = `<h1>${heading}</h1><button id="count">Count ${count}</button>`;
  root.querySelector("button").onclick = () => {
    count++;
    render();
  };
}

render();
import.meta.webpackHot.accept("./heading.js", render);
