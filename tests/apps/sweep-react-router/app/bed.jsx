import { useFetcher } from "react-router";

const plants = [
  { id: 1, name: "Fern", sown: new Date(0), keeper: "Gardener" },
  { id: 2, name: "Ivy", sown: new Date(0), keeper: undefined },
];

export const loader = () => ({ plants });

export async function action() {
  await fetch(process.env.API, { method: "POST" });
  return null;
}

export default function Bed({ loaderData }) {
  const fetcher = useFetcher();
  const isBusy = fetcher.state !== "idle";
  const first = loaderData.plants[0].name;
  return (
    <fetcher.Form method="post">
      <h1>
        {first} since {loaderData.plants[0].sown.getFullYear()}
      </h1>
      <button type="submit" name="intent" value="water" disabled={isBusy}>
        Water
      </button>
      <button type="submit" name="intent" value="weed" disabled={isBusy}>
        Weed
      </button>
    </fetcher.Form>
  );
}
