"use client";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { Provider } from "react-redux";
import { App } from "../src/App.jsx";
import { reduxStore } from "../src/stores.js";

export default function Page() {
  const [client] = useState(() => new QueryClient());
  return (
    <Provider store={reduxStore}>
      <QueryClientProvider client={client}>
        <App />
      </QueryClientProvider>
    </Provider>
  );
}
