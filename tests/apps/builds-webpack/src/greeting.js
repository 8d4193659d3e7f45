export function greeting() {
  const word = "one";
  return word;
}
