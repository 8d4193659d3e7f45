import { cookies } from "next/headers";
import { redirect } from "next/navigation";

async function greet(form) {
  "use server";
  (await cookies()).set("name", form.get("name"));
  redirect("/action?greeted=1");
}

export default async function Action() {
  const name = (await cookies()).get("name")?.value ?? "nobody";
  return (
    <form action={greet}>
      <h1>Hello, {name}</h1>
      <input name="name" aria-label="Name" />
      <button type="submit">Greet</button>
    </form>
  );
}
