import { configureStore, createAsyncThunk } from "@reduxjs/toolkit";
import { createApi, fetchBaseQuery } from "@reduxjs/toolkit/query/react";
import { create } from "zustand";
import { api } from "./api.js";

const backend = createApi({
  baseQuery: fetchBaseQuery({ baseUrl: "/api" }),
  endpoints: (build) => ({
    getPosts: build.query({ query: () => "rtk-query" }),
    addPost: build.mutation({ query: () => ({ url: "rtk-mutation", method: "POST" }) }),
  }),
});
export const { useGetPostsQuery, useAddPostMutation } = backend;

export const loadTags = createAsyncThunk("tags", () => api("/api/async-thunk"));
export const loadNotes = () => () => api("/api/thunk");

export const store = configureStore({
  reducer: { api: backend.reducer },
  middleware: (defaults) => defaults().concat(backend.middleware),
});

export const useCart = create(() => ({
  checkOut() {
    api("/api/zustand"); // sends zustand from Cart
  },
}));
