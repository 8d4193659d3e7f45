import { create } from "zustand";
export const useStore = create((set) => ({
  theme: "light",
  version: 0,
  likes: 0,
  refresh: () => set((s) => ({ version: s.version + 1 })),
  like: () => set((s) => ({ likes: s.likes + 1 })),
}));
