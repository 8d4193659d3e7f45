<script>
import { onMount } from "svelte";

let seeds = $state();
onMount(() => {
  seeds = fetch("/garden/seeds/all").then((reply) => (reply.ok ? reply.json() : Promise.reject()));
});
</script>

<a href="/garden">The garden</a>
{#await seeds}
  <p>One moment</p>
{:then names}
  <p>{names?.join() || "No seeds"}</p>
{:catch}
  <p>No luck</p>
{/await}
