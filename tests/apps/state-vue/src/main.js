import { computed, createApp, h, reactive } from "vue";

const cart = reactive({ items: [{ name: "tea", price: 3 }], coupon: null });
const total = computed(() => cart.items.reduce((sum, item) => sum + item.price, 0));

const z1 = window.__z1;
const logged = (name, action) => z1?.wrapAction(name, action) ?? action;

const add = logged("add", (name, price) => cart.items.push({ name, price }));

z1?.registerAtom("cart", { deref: () => cart, reset: (value) => Object.assign(cart, value) });
z1?.registerDerived("total", { deref: () => total.value });
z1?.registerAction("add", add);

const render = () => [
  h("p", { id: "names" }, cart.items.map((item) => item.name).join()),
  h("p", { id: "total" }, total.value),
  h("button", { id: "add", onClick: () => add("jam", 4) }, "Add"),
];
createApp({ render }).mount("#root");
