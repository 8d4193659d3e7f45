import { QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import useSwr from "swr";
import { getUsers, Handled } from "./shared.jsx";

const client = new QueryClient();

function Queried({ showsErrors }) {
  const { data, error } = useQuery({ queryKey: ["users"], queryFn: getUsers });
  return <Handled data={data} error={showsErrors && error} />;
}

export const TanStack = ({ showsErrors = true }) => (
  <QueryClientProvider client={client}>
    <Queried showsErrors={showsErrors} />
  </QueryClientProvider>
);

export const TanStackForever = () => <TanStack showsErrors={false} />;

export function Swr() {
  const { data, error } = useSwr("users", getUsers);
  return <Handled data={data} error={error} />;
}

export const SwrForever = () => <Handled data={useSwr("users", getUsers).data} />;
