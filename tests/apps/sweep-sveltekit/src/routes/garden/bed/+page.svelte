<script>
const { data } = $props();
</script>

<h1>The bed</h1>
<p>{`${data.plants[0]?.name} since ${data.plants[0]?.sown.getFullYear()}`}</p>
