// Each comment that begins with FIX names the problem whose place is that line, or the next.
import { useMutation, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Component, Suspense } from "react";
import { Button, PlantService, read } from "../causes/shared";

class Boundary extends Component {
  state = { error: null };
  static getDerivedStateFromError = (error) => ({ error });
  render = () => (this.state.error ? <p>Something went wrong</p> : this.props.children);
}

function Plants() {
  const { data } = useSuspenseQuery({ queryKey: ["plants"], queryFn: () => read("pflanzen") });
  return <p>{data.map((each) => each.name).join() || "No plants"}</p>;
}

function Add() {
  const adding = useMutation({ mutationFn: (plant) => PlantService.create(plant) });
  return (
    <section>
      <h2>New plant</h2>
      {/* FIX control */}
      <Button onClick={() => adding.mutate({ name: "Ivy" })}>Plant it</Button>
      <p>{adding.isSuccess && "Planted"}</p>
    </section>
  );
}

function Title() {
  const { data, error } = useQuery({ queryKey: ["title"], queryFn: () => read("profil") });
  // FIX garbled
  if (error) return <b>{`Sorry: ${{ error }}`}</b>;
  return <p>{data?.titel ?? "One moment"}</p>;
}

function Count() {
  const { data, error } = useQuery({ queryKey: ["count"], queryFn: () => read("pflanzen") });
  // FIX slip
  if (error) return <p>{error.details.join()}</p>;
  return <p>{data?.map((each) => each.name).join() ?? "One moment"}</p>;
}

export default function Causes() {
  const Part = { "#/plants": Plants, "#/add": Add, "#/count": Count }[location.hash] ?? Title;
  return (
    // FIX boundary
    <Boundary>
      <nav>
        <a href="#/plants">Plants</a> <a href="#/add">Add</a> <a href="#/title">Title</a>
      </nav>
      <Suspense fallback="One moment">
        <Part />
      </Suspense>
    </Boundary>
  );
}
