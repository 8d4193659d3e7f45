export function Greeting() {
  const word = "one";
  return <h1>{word}</h1>;
}
