import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Editor, Fields, Signup } from "./Forms.jsx";
import { Requests } from "./Requests.jsx";
import { Widgets } from "./Widgets.jsx";
import "./style.css";

const client = new QueryClient({ defaultOptions: { queries: { retryDelay: 50 } } });

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <QueryClientProvider client={client}>
      <Widgets />
      <Signup />
      <Fields />
      <Editor />
      <Requests />
    </QueryClientProvider>
  </StrictMode>,
);
