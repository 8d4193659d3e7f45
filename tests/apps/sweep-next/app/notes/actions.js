"use server";

export async function addNote() {
  await fetch(`${process.env.API}/notes`, { method: "POST" });
}
