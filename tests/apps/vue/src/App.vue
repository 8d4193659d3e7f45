<script>
export default { data: () => ({ count: 0 }) };
</script>

<template>
  <h1>Before the edit</h1>
  <button type="button" id="count" @click="count++">Count {{ count }}</button>
</template>
