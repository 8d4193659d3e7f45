export const load = () => ({ plants: [{ id: 1, name: "Fern", sown: new Date(0) }] });
