import { configureStore, createSlice, legacy_createStore } from "@reduxjs/toolkit";
import { atom } from "jotai";
import { create } from "zustand";

export const todos = createSlice({
  name: "todos",
  initialState: { items: ["milk"], filter: "all" },
  reducers: {
    add(state, { payload }) {
      state.items.push(payload);
    },
  },
});
export const reduxStore = configureStore({ reducer: { todos: todos.reducer } });
export const plainStore = legacy_createStore((state = { ticks: 0 }, { type }) =>
  type === "tick" ? { ticks: state.ticks + 1 } : state,
);

export const useLikesStore = create((set, get) => ({
  likes: 0,
  theme: "light",
  like: () => set((state) => ({ likes: state.likes + 1 })),
  async load() {
    const { likes } = await (await fetch("/likes.json")).json();
    set({ likes });
    return get().likes;
  },
}));
export const useUserStore = create((set) => ({
  user: { name: "Ada", token: "opaque-4711" },
  actions: { signIn: (name, token) => set({ user: { name, token } }) },
}));

export const countAtom = atom(1);
export const doubleAtom = atom((get) => get(countAtom) * 2);
export const raiseAtom = atom(null, (get, set, by) => set(countAtom, get(countAtom) + by));
